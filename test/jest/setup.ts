// The CDK's own template validator takes ten seconds to start in each file, so only test/live/cfn-lint.test.ts runs it.
process.env.CDK_VALIDATION = 'false';
