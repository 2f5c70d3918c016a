import { execMock } from './core/exec';
import { filesMock } from './core/disk/files';
import { networkMock } from './core/network';
import { debugMock } from './debug';
import { FAMILY_MOCKS } from './families';
import type { Mock } from './mock';
import { mqttMock } from './mqtt';

export const MOCKS: Mock[] = [debugMock, mqttMock, networkMock, execMock, filesMock, ...FAMILY_MOCKS];
