import { Socket } from 'node:net';

/**
 * Sends all that is written in one tick together. ssh2 writes each packet in three pieces, and each piece would cost a
 * system call and a TCP segment here, and a wake-up of sshd there.
 */
export class BatchingSocket extends Socket {
  override write(data: Uint8Array | string): boolean {
    if (this.writableCorked === 0) {
      this.cork();
      process.nextTick(() => this.uncork());
    }
    return super.write(data);
  }
}
