import { total, type World } from './world';

const BATTERY_AMP_SECONDS = 7200;

/** Each motor's revolutions a minute and amperes at full power, and how much its friction grows with wear. */
const MOTORS = {
  leftWheel: { rpm: 90, amps: 0.35, wear: 0.45 },
  rightWheel: { rpm: 90, amps: 0.35, wear: 0.35 },
  brush: { rpm: 1100, amps: 0.6, wear: 0.6 },
  sideBrush: { rpm: 160, amps: 0.12, wear: 0.5 },
  fan: { rpm: 12_000, amps: 1.1, wear: 0.2 },
};

export type MotorName = keyof typeof MOTORS;
export const MOTOR_NAMES = Object.keys(MOTORS) as MotorName[];

/** The vacuum's motors, air path and battery. */
export class Machine {
  charge = 100;
  private batteryHeat = 0;
  private readonly heat = new Map<MotorName, number>();

  constructor(private readonly world: World) {}

  /** The load on a motor, which is 1 when it is new. */
  friction(name: MotorName): number {
    const { world } = this;
    const faults = {
      leftWheel: 2.5 * world.sudden('jammed wheel'),
      brush: 2.5 * world.slow('failing bearing'),
    };
    return world.wear(MOTORS[name].wear) + ((faults as Record<string, number>)[name] ?? 0);
  }

  /** Of its full speed. */
  pace(name: MotorName, power: number): number {
    return power / (0.75 + 0.25 * this.friction(name));
  }

  /** Of the air that a new machine moves at full power. */
  airflow(power: number): number {
    const { world } = this;
    return (
      this.pace('fan', power) /
      Math.sqrt(world.wear(0.7) + 12 * world.sudden('blocked hose') + 10 * world.slow('clogging filter'))
    );
  }

  /** Runs for some seconds at a share of full power, and gives what its sensors read. */
  run(seconds: number, power: number, sensed: (value: number) => number): Record<string, number> {
    const { world } = this;
    const ambient = world.parameter(5, 19, 23) * world.season(0.4);
    const amps = MOTOR_NAMES.map((name) =>
      world.noisy(MOTORS[name].amps * power * this.friction(name), 0.02),
    );
    const surge = world.happens(world.parameter(6, 0, 0.03)) ? world.between(0.3, 1) : 0;
    const current = 0.2 + total(amps) + surge;
    const resistance = 0.15 * world.wear(0.6) * (1 + 6 * world.slow('failing cell'));
    const drain = (100 * current * seconds) / BATTERY_AMP_SECONDS;
    this.charge = Math.max(0, this.charge - drain);
    const voltage = 14 + 0.025 * this.charge - current * resistance;
    this.batteryHeat += 0.3 * (5 * current ** 2 * resistance - this.batteryHeat);

    const readings: Record<string, number> = {};
    MOTOR_NAMES.forEach((name, at) => {
      const drawn = amps[at] ?? 0;
      const settled = 15 * (drawn / MOTORS[name].amps) ** 1.5;
      const heat = settled + 0.6 * ((this.heat.get(name) ?? settled) - settled);
      this.heat.set(name, heat);
      readings[`${name}Current`] = sensed(drawn);
      readings[`${name}Power`] = sensed(drawn * voltage);
      readings[`${name}Speed`] = sensed(MOTORS[name].rpm * this.pace(name, power));
      readings[`${name}Temperature`] = sensed(ambient + heat);
      readings[`${name}Vibration`] = sensed(world.noisy(power * Math.sqrt(this.friction(name)), 0.04));
    });
    const airflow = this.airflow(power);
    const pressure = 1.6 * this.pace('fan', power) ** 2;
    return {
      ...readings,
      batteryCharge: this.charge,
      batteryVoltage: sensed(voltage),
      batteryCurrent: sensed(current),
      batteryPower: sensed(current * voltage),
      batteryDrain: drain,
      batteryResistance: sensed(resistance),
      batteryTemperature: sensed(ambient + this.batteryHeat),
      ambientTemperature: sensed(ambient),
      airflow: sensed(12 * airflow),
      suction: sensed(airflow ** 2),
      filterPressure: sensed(Math.max(0, pressure - airflow ** 2)),
      noise: sensed(35 + 25 * power * Math.sqrt(this.friction('brush'))),
    };
  }
}
