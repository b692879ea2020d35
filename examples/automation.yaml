# A Home Assistant automation that tells you of a stranger at the camera `front-door`.
alias: Stranger at the front door
mode: queued
triggers:
  - trigger: state
    entity_id: event.visitant_front_door_visit
    # Coming back after a restart or an outage is a change of state too, but no visit.
    not_from: unavailable
    not_to: [unavailable, unknown]
conditions:
  - condition: template
    value_template: "{{ trigger.from_state is not none and trigger.to_state.attributes.event_type == 'stranger' }}"
actions:
  - action: persistent_notification.create
    data:
      message: A stranger is at the front door.
