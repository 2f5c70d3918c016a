name: Video club
model: video-club.use
events:
  - name: open a store
    new: Store
    call: open
    fields:
      code: { example: S1, unique: true }
      city: Cuenca
      shelves: { example: 4, min: 1 }
  - name: stock a movie
    after: open a store
    new: Movie
    call: stock
    fields:
      title: { example: Metropolis, min: 1 }
      year: { example: 1927, min: 1895, max: 2030 }
      dailyPrice: 2.5
      copies: { example: 8, min: 1, max: 12 }
      minimumAge: 12
    links:
      Stocks: { between: [store, movie], multiplicities: [1, '*'] }
    refuses:
      - { dailyPrice: 0 }
  - name: enrol a partner
    new: Partner
    call: enrol
    fields:
      card: { example: C100, unique: true }
      name: Ana
      age: { example: 30, min: 14 }
      deposit: { example: 25, min: 10 }
  - name: start a rental
    after: enrol a partner
    new: Rental
    call: start
    fields:
      firstDay: 40
      days: { example: 3, min: 1, max: 14 }
      clerk: Luis
    links:
      Takes: { between: [partner, rental], multiplicities: [1, '*'] }
  - name: add a movie to the rental
    after: [start a rental, stock a movie]
    new: RentalLine
    as: line
    call: add
    fields:
      discount: { example: 0.5, min: 0 }
      note: weekend offer
    links:
      Lists: { between: [rental, line], multiplicities: [1, 0..5] }
      Lends: { between: [movie, line], multiplicities: [1, '*'] }
    refuses:
      - { discount: 2.5 }
    expect:
      - rental.total = 7
  - name: return the rental
    after: add a movie to the rental
    on: rental
    call: close
    fields:
      day: 45
      damage: 3
      lateFee: 1.5
    refuses:
      - { day: 39 }
    once: true
    expect:
      - rental.returned
      - rental.total = 13
