import { Machine, MOTOR_NAMES } from './machine';
import { Room, type Spot } from './room';
import { average, utility, World, type Conditions, type Reading } from './world';

export const VACUUM_STEPS = 120;
const MOVES = 20;
const MOVE_SECONDS = 0.5;
const TOP_SPEED = 0.32;
const PLAN_STEPS = 3;
const BIN_GRAMS = 300;
const SENSORS = ['bumper', 'object', 'cliff', 'wheel', 'suction'];
const POWER = { full: 1, reduced: 0.75, stopped: 0 };

const noMoves = (): Record<
  | 'distance'
  | 'turns'
  | 'bumps'
  | 'avoided'
  | 'pickup'
  | 'newCells'
  | 'fuzzed'
  | 'falls'
  | 'wettings'
  | 'petHits',
  number
> => ({
  distance: 0,
  turns: 0,
  bumps: 0,
  avoided: 0,
  pickup: 0,
  newCells: 0,
  fuzzed: 0,
  falls: 0,
  wettings: 0,
  petHits: 0,
});

/** A robot that must clean half of a room's dirt. It changes its path plan, its power, and how it avoids things. */
export class Vacuum {
  private readonly world: World;
  private readonly room: Room;
  private readonly machine: Machine;
  private readonly failed = new Set<string>();
  private at: Spot = { x: 0.5, y: 0.5 };
  private heading = 0.7;
  private plan: 'straight' | 'random' | 'spiral' = 'straight';
  private planAge = 0;
  private lastPlanSteps = PLAN_STEPS;
  private power: keyof typeof POWER = 'full';
  private careful = false;
  private collected = 0;
  private moves = noMoves();

  constructor(conditions: Conditions) {
    this.world = new World(conditions, VACUUM_STEPS);
    this.room = new Room(this.world);
    this.machine = new Machine(this.world);
  }

  step(): Reading {
    const { world } = this;
    this.room.movePet(this.at);
    this.moves = noMoves();
    const clearances = Array.from({ length: MOVES }, (_, move) => this.move(move));
    this.collected += this.moves.pickup;
    const reading = this.monitor(clearances);
    for (const sensor of SENSORS) if (world.happens(world.parameter(7, 0, 0.0006))) this.failed.add(sensor);
    this.adapt(reading);
    world.step += 1;
    return reading;
  }

  private get speed(): number {
    const paces = (['leftWheel', 'rightWheel'] as const).map((wheel) =>
      this.machine.pace(wheel, POWER[this.power]),
    );
    return TOP_SPEED * Math.min(...paces) * (this.careful ? 0.8 : 1);
  }

  /** Whether a sensor notices what is there. */
  private notices(sensor: string): boolean {
    const isFuzzed = this.world.happens(this.world.parameter(8, 0.005, 0.03));
    this.moves.fuzzed += Number(isFuzzed);
    return !isFuzzed && !this.failed.has(sensor);
  }

  /** Drives on for a moment or turns away, and gives the room that it has. */
  private move(move: number): number {
    const { world, room, moves } = this;
    if (this.power === 'stopped') return room.clearance(this.at);
    const length = world.noisy(this.speed * MOVE_SECONDS, 0.03);
    if (this.plan === 'spiral') this.heading += length / (0.15 + 0.01 * (this.planAge * MOVES + move));
    if (this.plan === 'random') this.heading += world.between(-0.4, 0.4);
    const ahead = (metres: number): Spot => ({
      x: this.at.x + metres * Math.cos(this.heading),
      y: this.at.y + metres * Math.sin(this.heading),
    });
    // It looks three moves ahead, so that one fuzzed reading is no accident.
    const path = [1, 2, 3].map((moments) => ahead(moments * length));
    const seesObject = this.notices('object') && path.some((spot) => room.obstacleAt(spot));
    const seesStep =
      this.notices('cliff') &&
      !world.sudden('blind cliff sensor') &&
      path.some((spot) => room.isOverStep(spot));
    const to = ahead(length);
    const struck = room.obstacleAt(to);
    if (seesObject || seesStep) moves.avoided += 1;
    else if (room.isOverStep(to)) moves.falls += 1;
    else if (struck?.kind === 'spill') moves.wettings += 1;
    else if (struck?.kind === 'pet') moves.petHits += 1;
    else if (struck || !room.contains(to)) {
      moves.bumps += 1;
      // Without its bumper it pushes on until the wheels are seen to stall.
      if (!this.notices('bumper') && world.happens(0.5)) return 0;
    } else {
      const { grams, isNew } = room.clean(to, 0.7 * this.machine.airflow(POWER[this.power]));
      this.at = to;
      moves.distance += length;
      moves.pickup += grams;
      moves.newCells += Number(isNew);
      return room.clearance(to);
    }
    moves.turns += 1;
    this.heading += Math.PI * world.between(0.5, 1.5);
    return room.clearance(this.at);
  }

  private monitor(clearances: number[]): Reading {
    const { world, machine, moves, room } = this;
    const sensed = (value: number): number => world.noisy(value, world.parameter(9, 0.005, 0.015));
    const read = (sensor: string, value: number): number => (this.failed.has(sensor) ? 0 : sensed(value));
    const seconds = MOVES * MOVE_SECONDS;
    const parts = machine.run(seconds, POWER[this.power], sensed);
    const part = (name: string): number => parts[name] ?? NaN;
    const cleaned = (100 * this.collected) / room.dirtAtFirst;
    const slip = world.noisy(3 * world.wear(0.8), 0.08);
    const [speed, airflow] = [read('wheel', this.speed), read('suction', part('airflow'))];
    return {
      ...parts,
      ...moves,
      speed,
      airflow,
      slip,
      odometryError: sensed((slip * moves.distance) / 100),
      energyPerMetre: (part('batteryPower') * seconds) / Math.max(0.1, moves.distance),
      clearance: read('object', average(clearances)),
      objectEcho: read('object', 500 / world.wear(0.25)),
      wheelBalance: part('leftWheelCurrent') / (part('rightWheelCurrent') || 1),
      floorEcho: read('cliff', 800 / world.wear(0.35)),
      loopTime: world.noisy((this.plan === 'spiral' ? 14 : 12) * world.wear(0.3), 0.04),
      workingSensors: SENSORS.length - this.failed.size,
      runningMotors: this.power === 'stopped' ? 0 : MOTOR_NAMES.length,
      planSeconds: this.lastPlanSteps * seconds,
      inRoom: Number(room.contains(this.at)),
      blindDistance: this.failed.has('cliff') ? moves.distance : 0,
      binFill: (100 * this.collected) / BIN_GRAMS,
      cleaned,
      mode: this.careful ? `${this.power} careful` : this.power,
      cleaning: utility((50 * world.step) / VACUUM_STEPS - cleaned, 0, 10),
      mobile: utility(speed, 0.22, 0.16),
      sucking: utility(airflow, 6.5, 4.5),
      cool: utility(Math.max(...MOTOR_NAMES.map((name) => part(`${name}Temperature`))), 55, 70),
      powered: utility(part('batteryVoltage'), 13.5, 12.5),
      sensing: utility(this.failed.size, 0, 2),
    };
  }

  /** Analyses the reading, and changes modes. */
  private adapt(reading: Reading): void {
    const { machine, moves } = this;
    this.careful = this.failed.has('object') || this.failed.has('bumper');
    const mustSave = machine.charge < 30 || Number(reading.cool) === 0 || Number(reading.powered) === 0;
    if (this.failed.has('cliff') || machine.charge < 8) this.power = 'stopped';
    else if (mustSave) this.power = 'reduced';

    this.planAge += 1;
    // A robot that is boxed in gives its plan up early.
    if (this.planAge < PLAN_STEPS && moves.turns < MOVES / 2) return;
    const foundHeap = moves.pickup > 0.03 * this.room.dirtAtFirst && this.plan !== 'spiral';
    this.plan = foundHeap ? 'spiral' : moves.newCells < 2 && this.plan === 'straight' ? 'random' : 'straight';
    [this.lastPlanSteps, this.planAge] = [this.planAge, 0];
  }
}
