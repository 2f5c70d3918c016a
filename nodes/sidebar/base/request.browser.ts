import { RED } from '../../shared/editor/editor-kit.browser';

/** Its message is a sentence for the user. */
export class RequestFailed extends Error {
  constructor(
    readonly code: string,
    message: string,
  ) {
    super(message);
  }
}

/** The path of a `tabRoute`. */
export const ofTab = (tab: string, action: string): string => `tabs/${encodeURIComponent(tab)}/${action}`;

/** Calls a sidebar route. Through jQuery and by a relative URL, or the editor would not add the user's token. */
export function request<Answer>(
  method: 'get' | 'post',
  path: string,
  input: object = {},
  signal?: AbortSignal,
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const sent = $.ajax({
      url: `shakedown/sidebar/${path}`,
      method,
      dataType: 'json',
      ...(method === 'get'
        ? { data: input }
        : { data: JSON.stringify(input), contentType: 'application/json' }),
      success: resolve,
      error({ responseJSON, status, statusText }) {
        const { code = statusText, message } = (responseJSON ?? {}) as { code?: string; message?: string };
        reject(new RequestFailed(code, message ?? `${status} ${statusText}`));
      },
    });
    signal?.addEventListener('abort', () => sent.abort());
  });
}

export function notifyFailure(error: unknown): void {
  if (error instanceof RequestFailed && error.code === 'abort') return;
  RED.notify($('<p>').text((error as Error).message), 'error');
}

/** Whether the user may start and save things. */
export const mayWrite = (): boolean => RED.user.hasPermission('shakedown.write');
