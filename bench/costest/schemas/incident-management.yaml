name: Incident management
model: incident-management.use
events:
  - name: register a customer
    new: Customer
    call: register
    fields:
      code: { example: K1, unique: true }
      company: Harbour Ltd
      contact: Sam
      phone: '555 0150'
      isPremium: false
  - name: update the customer
    after: register a customer
    on: customer
    call: update
    fields:
      contact: Kim
      phone: '555 0151'
      isPremium: true
  - name: hire a technician
    new: Technician
    call: hire
    fields:
      login: lperez
      name: Lola
      level: 2
      available: true
      hourlyRate: 45.0
  - name: reschedule the technician
    after: hire a technician
    on: technician
    call: reschedule
    fields:
      available: false
      level: 3
      hourlyRate: 50.0
  - name: publish a notice
    new: Notice
    call: publish
    fields:
      text: Mail is down on Sunday
      audience: all
      firstDay: 10
      lastDay: 12
  - name: receive an incident
    after: register a customer
    new: Incident
    call: receive
    fields:
      number: 501
      subject: { example: No network, min: 1 }
      details: The switch is dark
      priority: { example: 3, min: 1, max: 4 }
      channel: phone
    links:
      Reports: { between: [customer, incident], multiplicities: [1, '*'] }
    refuses:
      - { channel: fax }
  - name: reclassify the incident
    after: receive an incident
    on: incident
    call: reclassify
    fields:
      priority: 2
      subject: No network upstairs
      details: Two switches
  - name: allocate the incident
    after: [receive an incident, hire a technician]
    on: incident
    call: allocate
    fields:
      technician: technician
      minute: 15
      note: on site
    once: true
  - name: log a step
    after: allocate the incident
    new: Step
    call: log
    fields:
      action: replace the switch
      minutes: { example: 40, min: 1 }
      isRemote: false
      outcome: works
    links:
      Takes: { between: [incident, step], multiplicities: [1, '*'] }
  - name: amend the step
    after: log a step
    on: step
    call: amend
    fields:
      action: replace both
      minutes: 70
      outcome: works
  - name: request a resource
    after: log a step
    new: Resource
    call: request
    fields:
      tag: SW-24
      kind: switch
      units: { example: 2, min: 1 }
      unitCost: 180.0
    links:
      Needs: { between: [step, resource], multiplicities: [1, '*'] }
  - name: resolve the incident
    after: log a step
    on: incident
    call: resolve
    fields:
      solution: { example: new switch, min: 1 }
      minute: 90
      cause: power surge
    once: true
  - name: close the incident
    after: resolve the incident
    on: incident
    call: close
    fields:
      rating: { example: 9, min: 0, max: 10 }
      minute: 120
      remark: quick
    expect:
      - incident.phase = Phase::closed
