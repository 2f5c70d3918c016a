name: Bin fleet
model: fleet.use
events:
  - name: lay out a zone
    new: Zone
    fields:
      places: 3

  - name: install a bin
    after: lay out a zone
    new: Bin
    fields:
      serial: { example: B-100, unique: true }
      waste: paper
      litres: 240
    links:
      Holds: { between: [zone, bin], multiplicities: [1, '*'] }

  - name: report the level
    after: install a bin
    on: bin
    call: report
    fields:
      percent: { example: 85, min: 0, max: 100 }
    expect: zone.fullBins = 1

  - name: assign a truck
    after: lay out a zone
    new: Truck
    fields:
      waste: paper
      capacity: 8000
    links:
      Serves: { between: [truck, zone], multiplicities: [0..2, '*'] }

  - name: empty the bin
    after: [report the level, assign a truck]
    on: truck
    call: empty
    fields:
      bin: bin
    expect: [truck.load = 204, not bin.isFull]
