"""Recognise the enrolled people in frames of your own: python library.py VIDEO"""

import sys

import cv2

from visitant import Event, Recognizer


def show(events: list[Event]) -> None:
    for event in events:
        print(event.type, event.person.name if event.person else event.verdict)


stream = Recognizer().stream("porch")
video = cv2.VideoCapture(sys.argv[1])
while video.grab():
    show(stream.process(video.retrieve()[1], seconds=video.get(cv2.CAP_PROP_POS_MSEC) / 1000))
show(stream.close())
