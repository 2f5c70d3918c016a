name: Expense report
model: expense-report.use
events:
  - name: found a department
    new: Department
    call: found
    fields:
      code: { example: D1, unique: true }
      name: Sales
      site: Valencia
      budget: 50000.0
  - name: rename the department
    after: found a department
    on: department
    call: rename
    fields:
      name: Exports
      site: Madrid
  - name: fund the department
    after: found a department
    on: department
    call: fund
    fields:
      amount: 2500.0
      year: 2025
      source: head office
    expect:
      - department.budget = 52500
  - name: hire an employee
    after: found a department
    new: Employee
    call: hire
    fields:
      number: { example: 101, unique: true }
      name: Rosa
      surname: Gil
      mail: rosa@example.org
      phone: '555 0101'
      account: ES01
      grade: { example: 2, min: 1, max: 5 }
    links:
      Employs: { between: [department, employee], multiplicities: [1, '*'] }
    expect:
      - department.headcount = 1
  - name: hire a manager
    after: found a department
    new: Employee
    as: manager
    call: hire
    fields:
      number: { example: 201, unique: true }
      name: Joan
      surname: Puig
      mail: joan@example.org
      phone: '555 0102'
      account: ES02
      grade: 4
    links:
      Employs: { between: [department, manager], multiplicities: [1, '*'] }
  - name: change the contact
    after: hire an employee
    on: employee
    call: changeContact
    fields:
      mail: gil@example.org
      phone: '555 0199'
  - name: change the account
    after: hire an employee
    on: employee
    call: changeAccount
    fields:
      account: ES09
      bank: Caja Sur
  - name: promote the employee
    after: hire an employee
    on: employee
    call: promote
    fields:
      grade: 3
      day: 90
  - name: launch a project
    after: found a department
    new: Project
    call: launch
    fields:
      code: P7
      title: Trade fair
      client: Acme
      allowance: 3000.0
    links:
      Runs: { between: [department, project], multiplicities: [1, '*'] }
  - name: extend the project
    after: launch a project
    on: project
    call: extend
    fields:
      allowance: 4000.0
      client: Acme
      reason: second stand
  - name: define an expense type
    new: ExpenseType
    as: hotel
    call: define
    fields:
      code: H
      name: Hotel
      unitLimit: 120.0
      needsReceipt: true
      taxRate: 0.25
  - name: revise the expense type
    after: define an expense type
    on: hotel
    call: revise
    fields:
      unitLimit: 140.0
      needsReceipt: true
      taxRate: 0.125
  - name: open a report
    after: [hire an employee, launch a project]
    new: Report
    call: open
    fields:
      number: 9001
      purpose: Fair in Lyon
      day: 100
      advance: 50.0
    links:
      Claims: { between: [employee, report], multiplicities: [1, '*'] }
      Charges: { between: [project, report], multiplicities: [1, '*'] }
  - name: amend the report
    after: open a report
    on: report
    call: amend
    fields:
      purpose: Fair in Paris
      advance: 80.0
      remark: moved
  - name: enter a line
    after: [open a report, define an expense type]
    new: Line
    call: enter
    fields:
      day: 98
      description: Three nights
      units: 3
      unitPrice: { example: 80.0, max: 120 }
      receipt: { example: R-1, min: 1 }
    links:
      Itemises: { between: [report, line], multiplicities: [1, '*'] }
      Classifies: { between: [hotel, line], multiplicities: [1, '*'] }
    expect:
      - report.total = 300
  - name: correct the line
    after: enter a line
    on: line
    call: correct
    fields:
      units: 2
      unitPrice: 90.0
      description: Two nights
  - name: attach a receipt
    after: enter a line
    on: line
    call: attach
    fields:
      receipt: R-2
      pages: 2
  - name: submit the report
    after: enter a line
    on: report
    call: submit
    fields:
      day: 101
      remark: complete
    once: true
  - name: turn the report down
    after: submit the report
    on: report
    call: turnDown
    fields:
      day: 103
      remark: no order
      code: 4
  - name: approve the report
    after: [submit the report, hire a manager]
    on: report
    call: approve
    fields:
      boss: manager
      day: 103
      remark: fine
    refuses:
      - { boss: employee }
  - name: pay the report
    after: approve the report
    new: Payment
    call: issue
    fields:
      reference: T-55
      day: { example: 110, min: 103 }
      amount: 250.0
      method: transfer
    links:
      Settles: { between: [report, payment], multiplicities: [1, 0..1] }
    refuses:
      - { amount: 300 }
    expect:
      - project.spent = 300
  - name: reissue the payment
    after: pay the report
    on: payment
    call: reissue
    fields:
      reference: T-56
      day: 115
      method: cheque
  - name: fire the employee
    after: pay the report
    on: employee
    call: fire
    fields:
      day: 200
      reason: moved abroad
    expect:
      - department.headcount = 1
  - name: close the project
    after: pay the report
    on: project
    call: close
    fields:
      day: 210
      remark: done
