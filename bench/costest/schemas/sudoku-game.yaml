name: Sudoku game
model: sudoku-game.use
events:
  - name: register a player
    new: Player
    call: register
    fields:
      name: Eva
      surname: Marin
      mail: { example: eva@example.org, unique: true }
      nickname: evita
      password: { example: open sesame, min: 8 }
    refuses:
      - { nickname: open sesame }
  - name: change the password
    after: register a player
    on: player
    call: changePassword
    fields:
      old: open sesame
      password: close sesame
  - name: change the mail
    after: register a player
    on: player
    call: changeMail
    fields:
      mail: marin@example.org
    refuses:
      - { mail: nowhere }
  - name: rename the player
    after: register a player
    on: player
    call: rename
    fields:
      name: Eve
      surname: Marin
  - name: appoint an administrator
    new: Administrator
    as: admin
    call: appoint
    fields:
      name: Pau
      surname: Roig
      mail: { example: pau@example.org, unique: true }
      office: B12
      canPublish: true
  - name: relocate the administrator
    after: appoint an administrator
    on: admin
    call: relocate
    fields:
      office: C3
      canPublish: false
  - name: draft a sudoku
    after: appoint an administrator
    new: Sudoku
    call: draft
    fields:
      number: 7
      level: easy
      side: 9
    links:
      Authors: { between: [admin, sudoku], multiplicities: [1, '*'] }
    refuses:
      - { side: 5 }
  - name: place a row
    after: draft a sudoku
    new: Row
    call: place
    fields:
      index: { example: 2, min: 1, max: 9 }
    links:
      HasRows: { between: [sudoku, row], multiplicities: [1, 0..9] }
  - name: place a column
    after: draft a sudoku
    new: Column
    call: place
    fields:
      index: { example: 3, min: 1, max: 9 }
    links:
      HasColumns: { between: [sudoku, column], multiplicities: [1, 0..9] }
  - name: place a region
    after: draft a sudoku
    new: Region
    call: place
    fields:
      index: 1
      shaded: true
    links:
      HasRegions: { between: [sudoku, region], multiplicities: [1, 0..9] }
  - name: give a clue
    after: [place a row, place a column, place a region]
    new: FixedCell
    as: clue
    call: give
    fields:
      solution: { example: 5, min: 1, max: 9, unique: true }
      bold: true
    links:
      HasCells: { between: [sudoku, clue], multiplicities: [1, '*'] }
      InRow: { between: [row, clue], multiplicities: [1, '*'] }
      InColumn: { between: [column, clue], multiplicities: [1, '*'] }
      InRegion: { between: [region, clue], multiplicities: [1, '*'] }
    expect:
      - sudoku.clues = 1
  - name: correct the clue
    after: give a clue
    on: clue
    call: correct
    fields:
      solution: 6
      reason: typo
  - name: leave a cell open
    after: give a clue
    new: OpenCell
    as: cell
    call: leave
    fields:
      solution: { example: 3, unique: true }
      hint: look at the row
    links:
      HasCells: { between: [sudoku, cell], multiplicities: [1, '*'] }
      InRow: { between: [row, cell], multiplicities: [1, '*'] }
      InColumn: { between: [column, cell], multiplicities: [1, '*'] }
      InRegion: { between: [region, cell], multiplicities: [1, '*'] }
  - name: publish the sudoku
    after: leave a cell open
    on: sudoku
    call: publish
    fields:
      day: 12
      note: weekly
    once: true
  - name: like the sudoku
    after: [publish the sudoku, register a player]
    on: player
    links:
      Likes: [player, sudoku]
  - name: start a game
    after: [publish the sudoku, register a player]
    new: Game
    call: start
    fields:
      startedAt: 600
      device: phone
    links:
      Plays: { between: [player, game], multiplicities: [1, '*'] }
      IsOn: { between: [sudoku, game], multiplicities: [1, '*'] }
  - name: put a value
    after: start a game
    on: cell
    call: put
    fields:
      guess: 3
      second: 20
      pencil: false
    expect:
      - cell.isRight
  - name: erase the value
    after: put a value
    on: cell
    call: erase
    fields:
      second: 25
      reason: unsure
  - name: ask for a hint
    after: start a game
    on: game
    call: askHint
    fields:
      cell: cell
      second: 30
    expect:
      - game.hints = 1
  - name: finish the game
    afterAny: [put a value, ask for a hint]
    on: game
    call: finish
    fields:
      seconds: 200
      device: phone
    expect:
      - player.solved = 1
