/** The longest delay that a Node.js timer takes. A longer one fires at once. */
export const MAX_DELAY_MS = 2 ** 31 - 1;
