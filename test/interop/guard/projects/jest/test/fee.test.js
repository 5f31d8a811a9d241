/* global describe, expect, it */
const { fee } = require('../fee');

describe('fee', () => {
  it('passes <é> & "more"', () => expect(fee(100)).toBe(3));
  it('fails', () => expect(fee(100)).toBe(2));
  it.skip('skipped', () => expect(fee(0)).toBe(0));
  it.todo('planned');
});
