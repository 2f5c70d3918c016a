/** A draw with mean 0 and deviation 1, by the Box-Muller transform. */
export const gaussian = (random: () => number): number =>
  Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
