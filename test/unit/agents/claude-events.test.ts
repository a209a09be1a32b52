import { createReader } from '../../../src/adapters/agents/claude/events.ts';

test.each(['oauth_org_not_allowed', 'account_on_hold', 'verification_required', 'cloud_credential_error'])(
  "%s waits for a person, with Claude's own words",
  (error) => {
    const report = { denials: [] };
    const read = createReader(report);
    read({ type: 'assistant', error, message: { id: '1', content: [], usage: {} } });
    read({ type: 'result', subtype: 'success', is_error: true, result: 'The reason' });
    expect(report.end).toEqual({ kind: 'blocked', message: expect.stringContaining('The reason') });
  },
);
