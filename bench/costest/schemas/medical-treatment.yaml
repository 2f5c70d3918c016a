name: Medical treatment
model: medical-treatment.use
events:
  - name: admit a patient
    new: Patient
    call: admit
    fields:
      record: { example: P-17, unique: true }
      name: Marta
      age: { example: 54, min: 0, max: 120 }
      weight: 70.5
      ward: Cardiology
      bed: 12
  - name: move the patient
    after: admit a patient
    on: patient
    call: move
    fields:
      ward: Surgery
      bed: 3
    expect:
      - patient.bed = 3
  - name: weigh the patient
    after: admit a patient
    on: patient
    call: weigh
    fields:
      weight: 68.0
  - name: hire a doctor
    new: Doctor
    call: hire
    fields:
      licence: L-204
      name: Ibarra
      speciality: cardiology
      onDuty: true
  - name: end the shift
    after: hire a doctor
    on: doctor
    call: changeShift
    fields:
      onDuty: false
      speciality: cardiology
  - name: hire a nurse
    new: Nurse
    call: hire
    fields:
      badge: N-9
      name: Soler
      shift: { example: 2, min: 1, max: 3 }
  - name: reassign the nurse
    after: hire a nurse
    on: nurse
    call: reassign
    fields:
      shift: 3
      badge: N-10
  - name: register a medicament
    new: Medicament
    call: register
    fields:
      code: M-55
      name: Atenolol
      stock: { example: 40, min: 0 }
      mostPerKilo: 2.0
  - name: restock the medicament
    after: register a medicament
    on: medicament
    call: restock
    fields:
      units: 20
      supplier: Farmasur
      batch: B7
    expect:
      - medicament.stock = 60
  - name: prescribe a treatment
    after: [admit a patient, hire a doctor]
    new: Treatment
    call: prescribe
    fields:
      number: 801
      diagnosis: hypertension
      firstDay: 10
      lastDay: 24
      comments: review weekly
    links:
      Undergoes: { between: [patient, treatment], multiplicities: [1, '*'] }
      Prescribes: { between: [doctor, treatment], multiplicities: [1, '*'] }
    refuses:
      - { lastDay: 9 }
  - name: add a medication
    after: [prescribe a treatment, register a medicament]
    new: Medication
    call: add
    fields:
      dose: 25.0
      timesADay: 2
      route: oral
    links:
      Includes: { between: [treatment, medication], multiplicities: [1, '*'] }
      Uses: { between: [medicament, medication], multiplicities: [1, '*'] }
    refuses:
      - { dose: 100 }
  - name: assign a nurse
    after: [add a medication, hire a nurse]
    on: treatment
    call: assign
    fields:
      nurse: nurse
      comments: mornings
    once: true
  - name: deliver the medication
    after: assign a nurse
    on: medication
    call: deliver
    fields:
      units: 28
      day: 10
      pharmacist: Vidal
    refuses:
      - { units: 41 }
    expect:
      - medicament.stock = 12
