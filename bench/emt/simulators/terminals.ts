// Terminals that report each minute, serve customers, run low on paper and break down.
import type { Dice } from '../../epl/generator/dice';
import type { Step } from '../../epl/generator/events';

const TERMINALS = 6;
const [SECOND, MINUTE] = [1000, 60_000];
const SHIFT_MS = 120 * MINUTE;

export function simulateTerminals(dice: Dice, events: number): Step[] {
  return Array.from({ length: TERMINALS }, (_, index) => shiftOf(`T${index + 1}`, dice))
    .flat()
    .sort((a, b) => a.time - b.time)
    .slice(0, events);
}

function shiftOf(id: string, dice: Dice): Step[] {
  const steps: Step[] = [];
  const repairs: { from: number; to: number }[] = [];
  const report = (type: string, time: number): void => {
    steps.push({ time, channel: type, data: { terminal: { id }, timestamp: time, type } });
  };
  for (let time = 0; time < SHIFT_MS;) {
    report('Checkin', (time += dice.between(5 * SECOND, 2 * MINUTE)));
    const ending = dice.chance(0.05) ? 'OutOfOrder' : dice.chance(0.2) ? 'Cancelled' : 'Completed';
    report(ending, (time += dice.between(20 * SECOND, 2 * MINUTE)));
    if (ending === 'OutOfOrder')
      repairs.push({ from: time, to: (time += dice.between(2 * MINUTE, 8 * MINUTE)) });
    if (ending === 'Completed' && dice.chance(0.05)) report('LowPaper', (time += SECOND));
  }
  for (let time = dice.between(0, MINUTE); time < SHIFT_MS; time += MINUTE) {
    if (!repairs.some(({ from, to }) => time >= from && time < to)) report('Status', time);
  }
  return steps;
}
