export const DEFAULT_DEFINITION = 'type: room\ntemperature: 18\nevery: 1s\nspeed: 600\n';
