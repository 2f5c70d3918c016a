# A reading is high above 160 mg/dl. Each event lies on a boundary of the requirements.
flow: ../DiaMH.json

events:
  # In Normal, a dose is due at 4 high readings among the last 20.
  steady:
    - &high { channel: glucose sensor, data: { payload: 161 }, repeat: 3 }
    - &low { channel: glucose sensor, data: { payload: 160 }, repeat: 17 }
  rise: { <<: *high, repeat: 4 }
  # After a dose, 5 readings do not count, and the next 20 are judged as a whole.
  few high: [&discarded { <<: *high, repeat: 5 }, { <<: *high, repeat: 3 }, { <<: *low, repeat: 17 }]
  some high: [*discarded, { <<: *high, repeat: 4 }, { <<: *low, repeat: 16 }]
  many high: [*discarded, { <<: *high, repeat: 15 }, { <<: *low, repeat: 5 }]
  most high: [*discarded, { <<: *high, repeat: 16 }, { <<: *low, repeat: 4 }]

outputs:
  nothing: []
  dose: { channel: insulin pump }
  alarm and dose: [{ channel: insulin pump }, { channel: patient's phone }, { channel: doctor's phone }]
