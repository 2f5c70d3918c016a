import { RED } from '../shared/editor/editor-kit.browser';
import { bugsSection } from './bugs/section.browser';
import { addBadges } from './campaign/badges.browser';
import { campaignSection } from './campaign/section.browser';
import { header } from './base/header.browser';
import { liveSection } from './live/section.browser';
import { previewSection } from './preview/section.browser';
import { onExpectation } from './replay/panel.browser';
import { editTest } from './scenarios/page.browser';
import { scenariosSection } from './scenarios/section.browser';
import { addSidebar, followCanvas } from './base/shell.browser';
import { startStore } from './base/store.browser';

RED.plugins.registerPlugin('shakedown-sidebar', {
  onadd() {
    followCanvas();
    startStore();
    addSidebar(header(), [
      bugsSection(),
      scenariosSection(),
      campaignSection(),
      previewSection(),
      liveSection(),
    ]);
    addBadges();
    onExpectation(editTest);
  },
} as Parameters<typeof RED.plugins.registerPlugin>[1]);
