import assert from 'node:assert';
import { describe, it } from 'node:test';
import { fee } from '../fee.mjs';

describe('fee', () => {
  it('passes <é> & more', () => assert.equal(fee(100), 3));
  it('fails', () => assert.equal(fee(100), 2, '<two> & "\x1b[31mred"'));
  it.skip('skipped', () => assert.equal(fee(0), 0));
  it.todo('planned', () => assert.equal(fee(100), 2));
});
