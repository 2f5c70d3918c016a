name: Super stationery
model: super-stationery.use
events:
  - name: register a client
    new: Client
    call: register
    fields:
      vat: { example: B-123, unique: true }
      name: Papelera
      phone: '555 0120'
      mail: buy@example.org
      credit: 900.0
  - name: change the contact
    after: register a client
    on: client
    call: changeContact
    fields:
      phone: '555 0121'
      mail: orders@example.org
  - name: set the credit
    after: register a client
    on: client
    call: setCredit
    fields:
      credit: 1500.0
      reason: good payer
  - name: rename the client
    after: register a client
    on: client
    call: rename
    fields:
      name: Papelera Sur
      day: 40
  - name: add an address
    after: register a client
    new: Address
    call: add
    fields:
      street: Mayor 3
      postcode: { example: '46001', min: 5, max: 5 }
      city: Valencia
      contact: Nuria
    links:
      ReceivesAt: { between: [client, address], multiplicities: [1, '*'] }
  - name: correct the address
    after: add an address
    on: address
    call: correct
    fields:
      street: Mayor 5
      postcode: '46002'
      city: Valencia
  - name: list a product
    new: Product
    call: list
    fields:
      code: A4
      name: Paper ream
      price: 4.5
      grams: 2500
    refuses:
      - { price: 0 }
  - name: reprice the product
    after: list a product
    on: product
    call: reprice
    fields:
      price: 4.75
      day: 50
  - name: withdraw the product
    after: list a product
    on: product
    call: withdraw
    fields:
      day: 300
      reason: replaced
  - name: sign a supplier
    new: Supplier
    call: sign
    fields:
      code: S9
      name: Folios
      phone: '555 0130'
      city: Alcoy
      leadDays: 3
  - name: renegotiate the lead time
    after: sign a supplier
    on: supplier
    call: renegotiate
    fields:
      leadDays: 2
      day: 70
  - name: contract a carrier
    new: Carrier
    call: contract
    fields:
      plate: V-4411
      driver: Oscar
      phone: '555 0140'
      mostGrams: 500000
      rate: 0.75
  - name: change the truck
    after: contract a carrier
    on: carrier
    call: changeTruck
    fields:
      plate: V-5000
      mostGrams: 800000
      rate: 0.9
  - name: take a policy
    new: Policy
    call: take
    fields:
      number: POL-1
      insurer: Segura
      cover: 5000.0
      premium: 120.0
      lastDay: 365
  - name: renew the policy
    after: take a policy
    on: policy
    call: renew
    fields:
      lastDay: 730
      premium: 130.0
  - name: place an order
    after: add an address
    new: Order
    call: place
    fields:
      number: 3001
      day: 20
      payment: transfer
    links:
      Orders: { between: [client, order], multiplicities: [1, '*'] }
      GoesTo: { between: [address, order], multiplicities: [1, '*'] }
  - name: add a line
    after: [place an order, list a product]
    new: OrderLine
    as: line
    call: add
    fields:
      quantity: { example: 40, min: 1 }
      rebate: 5.0
      note: white
    links:
      Itemises: { between: [order, line], multiplicities: [1, '*'] }
      Asks: { between: [product, line], multiplicities: [1, '*'] }
    refuses:
      - { quantity: 300 }
    expect:
      - order.total = 175
  - name: change the quantity
    after: add a line
    on: line
    call: changeQuantity
    fields:
      quantity: 50
      note: ten more
    expect:
      - order.total = 220
  - name: assign a supplier
    after: [add a line, sign a supplier]
    on: order
    call: assign
    fields:
      supplier: supplier
      remark: nearest
    once: true
  - name: refuse the order
    after: assign a supplier
    on: order
    call: refuse
    fields:
      remark: out of stock
      day: 21
  - name: accept the order
    after: assign a supplier
    on: order
    call: accept
    fields:
      plannedDay: { example: 25, min: 23 }
      remark: by van
  - name: dispatch a shipment
    after: [accept the order, contract a carrier, take a policy]
    new: Shipment
    call: dispatch
    fields:
      reference: SH-1
      leftDay: 24
      parcels: 4
    links:
      Ships: { between: [order, shipment], multiplicities: [1, 0..1] }
      Carries: { between: [carrier, shipment], multiplicities: [1, '*'] }
      Insures: { between: [policy, shipment], multiplicities: [0..1, '*'] }
  - name: report a delay
    after: dispatch a shipment
    on: shipment
    call: reportDelay
    fields:
      days: 2
      cause: snow
    expect:
      - order.plannedDay = 27
  - name: deliver the shipment
    after: dispatch a shipment
    on: shipment
    call: arrive
    fields:
      arrivedDay: { example: 25, min: 24 }
      signedBy: Nuria
    expect:
      - order.stage = Stage::delivered
