import type { Connection } from 'vscode-languageserver/node';
import type { NotificationsFromServer, NotificationsToServer, ServerRequests } from '../protocol';

/** The server's end of OOD Lens's own messages, typed by src/protocol.ts. */
export class Channel {
  constructor(private readonly connection: Connection) {}

  on<Method extends keyof NotificationsToServer>(
    method: Method,
    handler: (params: NotificationsToServer[Method]) => void,
  ): void {
    this.connection.onNotification(method, handler);
  }

  serve<Method extends keyof ServerRequests>(
    method: Method,
    handler: (params: ServerRequests[Method]['params']) => Promise<ServerRequests[Method]['result']>,
  ): void {
    this.connection.onRequest(method, handler);
  }

  send<Method extends keyof NotificationsFromServer>(
    method: Method,
    params: NotificationsFromServer[Method],
  ): void {
    void this.connection.sendNotification(method, params);
  }
}
