// A street bin that fills, is emptied, warms by day, and now and then is blocked or burns.
import type { Dice } from '../../epl/generator/dice';
import type { Step } from '../../epl/generator/events';

const READING_MS = 15 * 60_000;
const DAY_MS = 86_400_000;
const START = Date.UTC(2015, 10, 1);

export function simulateBin(dice: Dice, number: number, events: number): Step[] {
  let [fill, blockedFor, burningFor] = [dice.between(0, 60), 0, 0];
  return Array.from({ length: events }, (_, index) => {
    const time = index * READING_MS;
    fill = fill > 85 && dice.chance(0.2) ? 0 : Math.min(fill + dice.between(0, 5), 100);
    blockedFor = dice.chance(0.02) ? dice.between(1, 5) : blockedFor - 1;
    burningFor = dice.chance(0.005) ? dice.between(2, 4) : burningFor - 1;
    const air = 18 - 9 * Math.cos((2 * Math.PI * time) / DAY_MS) + dice.between(-2, 2);
    // Rubbish lies unevenly, and heaps in the middle.
    const covers = (height: number, heap = 0): number =>
      Number(fill + heap + dice.between(-10, 10) >= height);
    const data = {
      islandId: 16_300 + number,
      islandName: `Island0${number}`,
      timestamp: new Date(START + time).toISOString(),
      temperature: burningFor > 0 ? dice.between(45, 110) : Math.round(air),
      blocked: Number(blockedFor > 0),
      ...{ low1: covers(50), low2: covers(50, 10), low3: covers(50) },
      ...{ high1: covers(90), high2: covers(90, 10), high3: covers(90) },
    };
    return { time, channel: 'Bin', data };
  });
}
