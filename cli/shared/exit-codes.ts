export const EXIT = {
  done: 0,
  /** A test failed, a specification was violated, or the score is too low. */
  failed: 1,
  badInput: 2,
} as const;
