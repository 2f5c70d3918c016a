import { userDirWith } from '../packages';

const PACKAGES = {
  'node-red-contrib-influxdb': '0.7.0',
  'node-red-contrib-modbus': '5.60.2',
  'node-red-contrib-mongodb4': '3.4.0',
  'node-red-contrib-redis': '1.3.9',
  'node-red-contrib-s7': '3.1.3',
  'node-red-contrib-telegrambot': '19.0.1',
  'node-red-contrib-zigbee2mqtt': '0.6.13',
  'node-red-node-email': '5.2.5',
  'node-red-node-mongodb': '0.2.5',
  'node-red-node-mysql': '3.0.4',
  'node-red-node-pi-gpio': '2.0.3',
  'node-red-node-serialport': '2.0.3',
  'node-red-node-sqlite': '1.1.1',
};
// The Modbus package's own fork of this library is not on npm.
const OVERRIDES = { '@openp4nr/modbus-serial': 'npm:modbus-serial@8.0.25' };

export const servicePackages = () => userDirWith(PACKAGES, OVERRIDES);
