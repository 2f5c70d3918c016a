flow: flow.json

events:
  open: { data: { topic: door/command, payload: open } }
  close: { data: { topic: door/command, payload: close } }
  lock: { data: { topic: door/command, payload: lock } }
  unlock: { data: { topic: door/command, payload: unlock } }
  linger: { wait: 30s }

outputs:
  closed: { channel: state, data: { payload: closed } }
  opened: { channel: state, data: { payload: opened } }
  locked: { channel: state, data: { payload: locked } }
  beeping: { channel: buzzer }
