/** The team that works with no file. `locus team init` writes this text, so the two cannot differ. */
export const builtInTeams = `# yaml-language-server: $schema=./teams.schema.json
formatVersion: 1
teams:
  default:
    description: Research and test design, then code, then review.
    dispatcher: dispatcher
    leadWriter: lead
    reviewer: reviewer
    policy:
      parallelWriters: false
      leadWriterFallback: true
    # A member can also have a \`provider\` (claude or codex), a \`model\` and \`instructions\`.
    members:
      dispatcher:
        role: Splits a request into jobs.
        access: read
      researcher:
        role: Finds the code, conventions and risks that a change has to deal with.
        access: read
      tester:
        role: Designs the test cases that would show a change to be right.
        access: read
      lead:
        role: Writes the code and its tests.
        access: write
      reviewer:
        role: Looks for defects in a finished change.
        access: read
`;
