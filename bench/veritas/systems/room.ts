import { type World } from './world';

const CELL = 0.25;
const STEP_WIDTH = 0.4;

export interface Spot {
  x: number;
  y: number;
}

export interface Obstacle extends Spot {
  kind: 'column' | 'spill' | 'pet';
  radius: number;
}

/** A room with dirt, columns, a spill, a pet, and perhaps a downward step along one wall. Lengths are in metres. */
export class Room {
  readonly width: number;
  readonly height: number;
  readonly obstacles: Obstacle[];
  /** Grams in each cell. */
  private readonly dirt: number[];
  private readonly visited = new Set<number>();
  private readonly columns: number;
  private readonly hasStep: boolean;
  readonly dirtAtFirst: number;

  constructor(private readonly world: World) {
    this.width = world.parameter(0, 4, 6.5);
    this.height = world.parameter(1, 3.5, 5.5);
    this.hasStep = world.parameter(2, 0, 1) > 0.3;
    this.columns = Math.ceil(this.width / CELL);
    const place = (kind: Obstacle['kind'], radius: number): Obstacle => ({
      kind,
      radius,
      x: world.between(1.5, this.width - 1),
      y: world.between(1.5, this.height - 0.5),
    });
    const columns = Array.from({ length: Math.round(world.parameter(3, 0, 3)) }, () => place('column', 0.15));
    this.obstacles = [...columns, place('spill', 0.25), place('pet', 0.2)];
    const heap = place('spill', 0);
    this.dirt = Array.from({ length: this.columns * Math.ceil(this.height / CELL) }, (_, cell) => {
      const distance = Math.hypot(
        (cell % this.columns) * CELL - heap.x,
        Math.floor(cell / this.columns) * CELL - heap.y,
      );
      return world.noisy(world.parameter(4, 0.1, 0.2), 0.3) * (distance < 0.7 ? 3 : 1);
    });
    this.dirtAtFirst = this.dirt.reduce((sum, grams) => sum + grams, 0);
  }

  /** The pet wanders, though never onto the robot. */
  movePet(robot: Spot): void {
    for (const pet of this.obstacles.filter(({ kind }) => kind === 'pet')) {
      const to = { x: pet.x + this.world.between(-0.4, 0.4), y: pet.y + this.world.between(-0.4, 0.4) };
      if (this.contains(to) && Math.hypot(to.x - robot.x, to.y - robot.y) > 0.8) Object.assign(pet, to);
    }
  }

  contains({ x, y }: Spot): boolean {
    return x > 0 && y > 0 && x < this.width && y < this.height;
  }

  isOverStep({ x }: Spot): boolean {
    return this.hasStep && x > this.width - STEP_WIDTH;
  }

  obstacleAt({ x, y }: Spot, margin = 0): Obstacle | undefined {
    return this.obstacles.find((each) => Math.hypot(each.x - x, each.y - y) < each.radius + margin);
  }

  /** The distance to the nearest wall or obstacle. */
  clearance({ x, y }: Spot): number {
    const gaps = this.obstacles.map((each) => Math.hypot(each.x - x, each.y - y) - each.radius);
    return Math.max(0, Math.min(x, y, this.width - x, this.height - y, ...gaps));
  }

  /** Takes a share of the dirt under a spot. */
  clean({ x, y }: Spot, share: number): { grams: number; isNew: boolean } {
    const cell = Math.floor(y / CELL) * this.columns + Math.floor(x / CELL);
    const grams = (this.dirt[cell] ?? 0) * share;
    this.dirt[cell] = (this.dirt[cell] ?? 0) - grams;
    const isNew = !this.visited.has(cell);
    this.visited.add(cell);
    return { grams, isNew };
  }
}
