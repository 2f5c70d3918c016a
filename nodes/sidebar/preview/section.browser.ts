import { RED } from '../../shared/editor/editor-kit.browser';
import type { Section } from '../base/shell.browser';
import { button, element, say } from '../base/widgets.browser';
import { openPreview } from './page.browser';

const isDirty = (): boolean => (RED.nodes as unknown as { dirty(): boolean }).dirty();

export function previewSection(): Section {
  return {
    id: 'preview',
    title: say('preview.section'),
    mount(body) {
      const draw = (): void => {
        const start = button({
          label: say('preview.start'),
          icon: 'eye',
          writes: true,
          disabled: !isDirty() || !RED.user.hasPermission('flows.write'),
          onClick: openPreview,
        });
        const hint = element('p', 'hint', say(isDirty() ? 'preview.hint' : 'preview.clean'));
        body.empty().append(element('div', 'toolbar').append(start), hint);
      };
      RED.events.on('workspace:dirty', draw);
      draw();
    },
  };
}
