apiVersion: v2
name: visitant
description: One Visitant agent for each group of cameras, sharing people and history through PostgreSQL
type: application
version: 0.1.0
appVersion: 0.1.0
