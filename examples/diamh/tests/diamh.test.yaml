# The ten paths of the DiaMH paper's Table 1, with the readings of ../scenarios. A reading over 160 mg/dl is high.
# Each test is exact, so a dose or an alarm that it does not expect fails it.

- name: normal readings call for nothing
  exact: true
  steps:
    - send:
        node: glucose sensor
        every: 1s
        each: [103, 107, 108, 109, 110, 113, 110, 108, 109, 108]
    - never: insulin pump

- name: the fourth high reading gives a dose
  exact: true
  steps:
    - send:
        node: glucose sensor
        every: 1s
        each: [115, 118, 122, 123, 124, 128, 130, 135, 144, 151, 158, 167, 171, 180, 183]
    # the last reading is the fourth high one
    - expect: { name: insulin pump, payload: inject, after: 0s }
    - wait: 1s
    - send:
        node: glucose sensor
        every: 1s
        each: [188, 191]
    - never: insulin pump

- name: readings that stay high after a dose raise the alarm
  exact: true
  steps:
    - send:
        node: glucose sensor
        every: 1s
        each: [110, 112, 118, 120, 126, 130, 134, 145, 152, 159, 166, 174, 183, 189]
    # the last reading is the fourth high one
    - expect: { name: insulin pump, payload: inject, after: 0s }
    - wait: 1s
    - send:
        node: glucose sensor
        every: 1s
        each: [191, 198, 196, 202, 205, 209, 211, 216, 223, 225, 232, 233, 237, 240, 239, 235, 232, 229, 228, 225, 224, 220, 218, 216, 214]
    # 20 of the last 20 are high
    - expect: { name: patient's phone, payload: glucose high, after: 0s }
    - expect: { name: doctor's phone, payload: glucose high, after: 0s }
    - expect: { name: insulin pump, payload: inject, after: 0s }
    - wait: 1s
    - send:
        node: glucose sensor
        every: 1s
        each: [212, 207, 207]
    - never: insulin pump

- name: a dose that works ends the treatment
  exact: true
  steps:
    - send:
        node: glucose sensor
        every: 1s
        each: [118, 122, 123, 126, 129, 135, 143, 149, 158, 163, 173, 176, 181]
    # the last reading is the fourth high one
    - expect: { name: insulin pump, payload: inject, after: 0s }
    - wait: 1s
    - send:
        node: glucose sensor
        every: 1s
        each: [178, 180, 177, 172, 165, 163, 154, 148, 140, 139, 137, 135, 135, 135, 134, 130, 130, 126, 124, 121, 119, 119, 113, 116, 114, 110, 110, 107, 107, 103, 102]
    - never: insulin pump

- name: a dose after an alarm brings the patient back to normal
  exact: true
  steps:
    - send:
        node: glucose sensor
        every: 1s
        each: [123, 127, 131, 136, 144, 150, 158, 167, 176, 183, 192]
    # the last reading is the fourth high one
    - expect: { name: insulin pump, payload: inject, after: 0s }
    - wait: 1s
    - send:
        node: glucose sensor
        every: 1s
        each: [199, 203, 202, 207, 210, 214, 217, 220, 224, 226, 226, 229, 225, 225, 222, 217, 215, 215, 209, 204, 200, 198, 196, 194, 190]
    # 20 of the last 20 are high
    - expect: { name: patient's phone, payload: glucose high, after: 0s }
    - expect: { name: doctor's phone, payload: glucose high, after: 0s }
    - expect: { name: insulin pump, payload: inject, after: 0s }
    - wait: 1s
    - send:
        node: glucose sensor
        every: 1s
        each: [188, 183, 179, 171, 166, 157, 149, 144, 140, 141, 138, 136, 135, 132, 130, 129, 125, 124, 119, 118, 118, 113, 109, 107, 105, 105, 101, 100, 101, 96]
    - never: insulin pump

- name: fewer high readings after an alarm give a dose and no second alarm
  exact: true
  steps:
    - send:
        node: glucose sensor
        every: 1s
        each: [105, 107, 113, 119, 121, 128, 135, 141, 154, 160, 171, 179, 189, 193]
    # the last reading is the fourth high one
    - expect: { name: insulin pump, payload: inject, after: 0s }
    - wait: 1s
    - send:
        node: glucose sensor
        every: 1s
        each: [200, 200, 207, 207, 215, 221, 223, 231, 235, 240, 245, 245, 246, 242, 243, 240, 236, 236, 233, 232, 226, 224, 224, 223, 217]
    # 20 of the last 20 are high
    - expect: { name: patient's phone, payload: glucose high, after: 0s }
    - expect: { name: doctor's phone, payload: glucose high, after: 0s }
    - expect: { name: insulin pump, payload: inject, after: 0s }
    - wait: 1s
    - send:
        node: glucose sensor
        every: 1s
        each: [217, 214, 215, 212, 208, 208, 204, 200, 193, 188, 187, 181, 174, 169, 165, 162, 156, 150, 145, 144, 140, 135, 135, 128, 130]
    # 11 of the last 20 are high
    - expect: { name: insulin pump, payload: inject, after: 0s }
    - wait: 1s
    - send:
        node: glucose sensor
        every: 1s
        each: [128, 125, 119]
    - never: insulin pump

- name: the treatment goes from alarm to dose to normal
  exact: true
  steps:
    - send:
        node: glucose sensor
        every: 1s
        each: [120, 126, 126, 130, 137, 143, 155, 162, 169, 178, 188]
    # the last reading is the fourth high one
    - expect: { name: insulin pump, payload: inject, after: 0s }
    - wait: 1s
    - send:
        node: glucose sensor
        every: 1s
        each: [194, 200, 206, 205, 211, 212, 213, 218, 222, 228, 230, 233, 238, 237, 243, 240, 238, 236, 231, 230, 228, 221, 223, 218, 215]
    # 20 of the last 20 are high
    - expect: { name: patient's phone, payload: glucose high, after: 0s }
    - expect: { name: doctor's phone, payload: glucose high, after: 0s }
    - expect: { name: insulin pump, payload: inject, after: 0s }
    - wait: 1s
    - send:
        node: glucose sensor
        every: 1s
        each: [212, 212, 207, 207, 207, 201, 199, 195, 190, 187, 183, 183, 173, 169, 166, 163, 159, 157, 149, 148, 142, 140, 139, 137, 132]
    # 11 of the last 20 are high
    - expect: { name: insulin pump, payload: inject, after: 0s }
    - wait: 1s
    - send:
        node: glucose sensor
        every: 1s
        each: [132, 133, 130, 128, 124, 122, 122, 117, 118, 112, 110, 112, 110, 105, 107, 109, 109, 109, 109, 107, 110, 113, 111, 114, 115, 116, 112, 115, 116, 114, 117]
    - never: insulin pump

- name: two high readings give no dose
  exact: true
  steps:
    - send:
        node: glucose sensor
        every: 1s
        each: [98, 103, 106, 109, 113, 114, 119, 124, 126, 127, 131, 138, 142, 151, 158, 162, 165, 160, 153, 147, 140, 135, 127, 120, 120, 115, 118, 115, 113, 114, 111, 109, 110, 110, 106, 102, 103, 101, 101, 101]
    - never: insulin pump

- name: some high readings after a dose give another dose
  exact: true
  steps:
    - send:
        node: glucose sensor
        every: 1s
        each: [112, 116, 121, 125, 125, 135, 136, 145, 156, 163, 171, 177, 183]
    # the last reading is the fourth high one
    - expect: { name: insulin pump, payload: inject, after: 0s }
    - wait: 1s
    - send:
        node: glucose sensor
        every: 1s
        each: [187, 192, 197, 195, 197, 199, 202, 205, 201, 198, 193, 186, 180, 173, 168, 161, 154, 148, 145, 139, 135, 130, 131, 127, 127]
    # 11 of the last 20 are high
    - expect: { name: insulin pump, payload: inject, after: 0s }
    - wait: 1s
    - send:
        node: glucose sensor
        every: 1s
        each: [125, 123, 118, 120]
    - never: insulin pump

- name: each batch of high readings raises the alarm again
  exact: true
  steps:
    - send:
        node: glucose sensor
        every: 1s
        each: [130, 131, 136, 142, 146, 156, 165, 173, 181, 191]
    # the last reading is the fourth high one
    - expect: { name: insulin pump, payload: inject, after: 0s }
    - wait: 1s
    - send:
        node: glucose sensor
        every: 1s
        each: [198, 204, 210, 211, 211, 218, 221, 223, 230, 234, 239, 243, 248, 250, 255, 259, 262, 263, 263, 258, 259, 256, 256, 252, 248]
    # 20 of the last 20 are high
    - expect: { name: patient's phone, payload: glucose high, after: 0s }
    - expect: { name: doctor's phone, payload: glucose high, after: 0s }
    - expect: { name: insulin pump, payload: inject, after: 0s }
    - wait: 1s
    - send:
        node: glucose sensor
        every: 1s
        each: [247, 244, 243, 242, 241, 238, 234, 236, 233, 232, 233, 236, 236, 234, 240, 236, 238, 242, 239, 242, 244, 247, 248, 245, 248]
    # 20 of the last 20 are high
    - expect: { name: patient's phone, payload: glucose high, after: 0s }
    - expect: { name: doctor's phone, payload: glucose high, after: 0s }
    - expect: { name: insulin pump, payload: inject, after: 0s }
    - wait: 1s
    - send:
        node: glucose sensor
        every: 1s
        each: [249, 248, 248, 251, 251]
    - never: insulin pump
