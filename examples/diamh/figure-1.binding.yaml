flow: ../DiaMH.json

events:
  sensor: { channel: glucose sensor, data: { payload: $payload } }

outputs:
  inject: { channel: insulin pump }
  alarm: [{ channel: patient's phone }, { channel: doctor's phone }]
