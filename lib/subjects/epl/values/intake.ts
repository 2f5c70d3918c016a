/**
 * Roughly the bytes that have come into being since an engine last looked: events that were read, and texts that were
 * joined. State cannot have grown by much more, so this tells when it is worth measuring.
 */
export const intake = { bytes: 0 };

/** Roughly what V8 takes, in bytes. */
export const BYTES = { slot: 8, number: 16, text: 24, object: 32, entry: 40, part: 240, instance: 1500 };
