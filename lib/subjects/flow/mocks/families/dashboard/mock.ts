import type { Mock } from '../../mock';
import { actAsKind, familyMock, onInput, trace, type Mocked } from '../behaviour';
import { FirstWidget } from './first';
import { dashboard } from './kinds';
import { SecondWidget } from './second';

function setUp(mocked: Mocked): void {
  if (mocked.kind.direction !== 'widget') return actAsKind(mocked);
  const widget = mocked.config.type.startsWith('ui_') ? new FirstWidget(mocked) : new SecondWidget(mocked);
  onInput(mocked, async (msg) => {
    await trace(mocked, msg);
    await widget.receive(msg);
  });
  mocked.onEvent = (data) => widget.operate(data);
}

export const dashboardMock: Mock = { ...familyMock(dashboard, setUp), isPassive: () => true };
