import { debugMock } from './debug';
import type { Mock } from './mock';
import { mqttMock } from './mqtt';

export const MOCKS: Mock[] = [debugMock, mqttMock];
