import { execMock } from './core/exec';
import { filesMock } from './core/files';
import { networkMock } from './core/network';
import { debugMock } from './debug';
import type { Mock } from './mock';
import { mqttMock } from './mqtt';

export const MOCKS: Mock[] = [debugMock, mqttMock, networkMock, execMock, filesMock];
