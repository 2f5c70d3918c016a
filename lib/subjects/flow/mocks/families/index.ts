import type { Mock } from '../mock';
import { familyMock } from './behaviour';
import { dashboardMock } from './dashboard/mock';
import { homeAssistantMock } from './home-assistant/mock';
import { PLAIN_FAMILIES } from './table';

export const FAMILY_MOCKS: Mock[] = [
  dashboardMock,
  homeAssistantMock,
  ...PLAIN_FAMILIES.map((family) => familyMock(family)),
];
