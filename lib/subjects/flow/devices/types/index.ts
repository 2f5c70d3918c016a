import type { DeviceType } from '../device-type';
import { mqtt, shelly, shellyGen1, tasmota, zigbee2mqtt } from './mqtt';
import { battery, bin, patient, room, tank } from './plants';

export const DEVICE_TYPES: DeviceType[] = [
  mqtt,
  tasmota,
  shelly,
  shellyGen1,
  zigbee2mqtt,
  room,
  tank,
  battery,
  bin,
  patient,
];
