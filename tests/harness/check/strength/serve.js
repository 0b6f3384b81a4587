// The port's end of the protocol, for routines that change a state in place and may return an exit.
'use strict';

const fs = require('fs');
const readline = require('readline');

module.exports = function serve(routines, greeting = {}) {
    let world;
    const answers = {
        hello: () => ({routines: Object.keys(routines), ...greeting}),
        world({path}) {
            world = JSON.parse(fs.readFileSync(path, 'utf8'));
            return {};
        },
        call: ({routine, state}) => ({exit: routines[routine](state, world) || 'return', state}),
    };
    readline.createInterface({input: process.stdin}).on('line', (line) => {
        const request = JSON.parse(line);
        process.stdout.write(JSON.stringify(answers[request.op](request)) + '\n');
    });
};
