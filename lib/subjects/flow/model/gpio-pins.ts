/** The pin on a Raspberry Pi's header of each GPIO number, from GPIO 2 on. */
export const HEADER_PINS = [
  3, 5, 7, 29, 31, 26, 24, 21, 19, 23, 32, 33, 8, 10, 36, 11, 12, 35, 38, 40, 15, 16, 18, 22, 37, 13,
];
