subject: flow.json
scenario: scenarios

devices:
  plug:
    type: tasmota
    topic: heater
  room:
    type: room
    heater: plug.on
    sensor: room/temperature
    temperature: 20
    every: 5min

rules:
  - name: the room stays comfortable
    type: range
    event: room.temperature
    min: 19.3
    max: 20.7
  - name: the relay is spared
    type: rate
    event: { name: plug.on, value: true }
    max: 1
    within: 1h
