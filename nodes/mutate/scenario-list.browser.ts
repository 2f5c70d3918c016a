import { codeEditor, markErrors } from '../shared/editor/code-editor.browser';
import type { EditorNode } from '../shared/editor/editor-kit.browser';
import { JSON_LINES, scenarioError } from '../shared/editor/scenario-text.browser';

export interface TypedScenario {
  name: string;
  text: string;
}

const STARTER = '{"time": 0, "channel": "name of a node", "data": {"payload": 20}}\n';

/** The part of the form that edits a copy of the node's scenarios, one at a time. */
export class ScenarioList {
  readonly scenarios: TypedScenario[];
  private readonly editor = codeEditor('shakedown-mutate-editor', JSON_LINES);
  private readonly picker = $('#shakedown-mutate-picker');
  private readonly nameField = $('#shakedown-mutate-name');
  private shown?: TypedScenario;

  constructor(
    private readonly node: EditorNode,
    saved: TypedScenario[],
  ) {
    this.scenarios = structuredClone(saved);
    this.picker.on('change', () => this.show(Number(this.picker.val())));
    this.editor.on('change', () => this.takeText());
    this.nameField.on('input', () => this.takeName());
    $('#shakedown-mutate-add').on('click', () => this.add());
    $('#shakedown-mutate-remove').on('click', () => this.remove());
    this.show(0);
  }

  private add(): void {
    let number = this.scenarios.length + 1;
    while (this.scenarios.some(({ name }) => name === `scenario ${number}`)) number += 1;
    this.show(this.scenarios.push({ name: `scenario ${number}`, text: STARTER }) - 1);
  }

  private remove(): void {
    const index = Number(this.picker.val());
    this.scenarios.splice(index, 1);
    this.show(Math.max(0, index - 1));
  }

  private show(index: number): void {
    const scenario = this.scenarios[index];
    const options = this.scenarios.map(({ name }, at) => $('<option>').val(at).text(name));
    this.picker.empty().append(options).val(index).prop('disabled', !scenario);
    $('#shakedown-mutate-remove').prop('disabled', !scenario);
    $('#shakedown-mutate-scenario').toggle(scenario !== undefined);
    this.nameField.val(scenario?.name ?? '');
    // Filling the editor fires changes that are not the user's.
    this.shown = undefined;
    this.editor.setValue(scenario?.text ?? '', -1);
    this.editor.resize();
    this.shown = scenario;
    this.showError();
  }

  private takeText(): void {
    if (this.shown) this.shown.text = this.editor.getValue();
    this.showError();
  }

  private takeName(): void {
    if (!this.shown) return;
    this.shown.name = String(this.nameField.val());
    this.picker.find(':selected').text(this.shown.name);
  }

  private showError(): void {
    const fault = this.shown && scenarioError(this.node, this.shown.text);
    $('#shakedown-mutate-fault').text(fault?.reason ?? '');
    markErrors(this.editor, fault);
  }
}
