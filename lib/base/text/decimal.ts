/** Whether a text is a number as devices write one. `Number` would also take an empty text, `0x10` and `Infinity`. */
export const isNumberText = (text: string): boolean =>
  /^\s*[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?\s*$/i.test(text);
