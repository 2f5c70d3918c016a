name: Online conference review
model: conference-review.use
events:
  - name: appoint a chair
    new: Chair
    call: appoint
    fields:
      name: Ines
      surname: Bosch
      mail: { example: ines@example.org, unique: true }
      affiliation: North University
      office: A4
      since: 2020
      signature: I. Bosch
  - name: announce the conference
    after: appoint a chair
    new: Conference
    call: announce
    fields:
      acronym: EASE
      title: Evaluation in Software
      city: Karlskrona
      country: Sweden
      year: 2027
      submissionDay: 30
      reviewDay: 60
      pageLimit: 10
      places: 2
    links:
      Chairs: { between: [chair, conference], multiplicities: [1, '*'] }
    refuses:
      - { reviewDay: 40 }
  - name: postpone the deadlines
    after: announce the conference
    on: conference
    call: postpone
    fields:
      submissionDay: 37
      reviewDay: 67
  - name: define a topic
    after: announce the conference
    new: Topic
    call: define
    fields:
      code: T1
      name: Testing
      description: Tests of models
      track: research
      isSpecial: false
    links:
      Covers: { between: [conference, topic], multiplicities: [1, '*'] }
  - name: sign up an author
    new: Author
    call: signUp
    fields:
      name: Teo
      surname: Lund
      mail: { example: teo@example.org, unique: true }
      affiliation: South Institute
      country: Norway
      orcid: A-0001
      isStudent: true
      biography: Studies testing
  - name: update the contact
    after: sign up an author
    on: author
    call: updateContact
    fields:
      mail: lund@example.org
      affiliation: East College
      country: Denmark
      phone: '555 0111'
  - name: invite a reviewer
    new: Reviewer
    call: invite
    fields:
      name: Mia
      surname: Sanz
      mail: { example: mia@example.org, unique: true }
      affiliation: West Labs
      expertise: 4
      quota: 3
      homepage: example.org/mia
      keywords: mutation
  - name: submit a paper
    after: [define a topic, sign up an author]
    new: Paper
    call: submit
    fields:
      number: 12
      title: Early tests
      summary: We test models
      keywords: models
      pages: { example: 8, min: 2, max: 10 }
      file: p12.pdf
      day: { example: 28, max: 30 }
    links:
      Receives: { between: [conference, paper], multiplicities: [1, '*'] }
      Writes: { between: [author, paper], multiplicities: [1..6, '*'] }
      IsAbout: { between: [topic, paper], multiplicities: [1, '*'] }
  - name: revise the paper
    after: submit a paper
    on: paper
    call: revise
    fields:
      file: p12b.pdf
      pages: 9
    expect:
      - paper.version = 2
  - name: bid for the paper
    after: [submit a paper, invite a reviewer]
    new: Bid
    call: place
    fields:
      interest: 3
      day: 32
      hasConflict: false
      reason: my field
      isLate: false
    links:
      Places: { between: [reviewer, bid], multiplicities: [1, '*'] }
      Concerns: { between: [paper, bid], multiplicities: [1, '*'] }
    refuses:
      - { hasConflict: true }
  - name: assign a review
    after: bid for the paper
    new: Review
    call: assign
    fields:
      dueDay: 58
      forChair: please be brief
    links:
      Judges: { between: [paper, review], multiplicities: [1, 0..3] }
      Performs: { between: [reviewer, review], multiplicities: [1, '*'] }
  - name: write the review
    after: assign a review
    on: review
    call: write
    fields:
      mark: { example: 4, min: 1, max: 5 }
      confidence: 3
      strengths: clear
      weaknesses: small study
      forChair: none
      day: { example: 50, max: 58 }
    once: true
    expect:
      - paper.mean = 4
  - name: decline the paper
    after: write the review
    on: paper
    call: decline
    fields:
      letter: We regret
  - name: accept the paper
    after: write the review
    on: paper
    call: accept
    fields:
      letter: We are glad
    once: true
  - name: schedule a session
    new: Session
    call: schedule
    fields:
      name: Models
      room: R2
      day: 160
      firstMinute: 540
      lastMinute: 630
      seats: 80
      isPlenary: false
      moderator: Mia Sanz
  - name: add the talk
    after: [schedule a session, accept the paper]
    on: session
    call: addTalk
    fields:
      paper: paper
    expect:
      - paper.session = session
