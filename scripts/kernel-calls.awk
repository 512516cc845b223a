# Reads objdump's symbols and relocations, then its disassembly of x86-64 or aarch64 code, and reports:
# - a call in a kernel's loop, unless it is to another kernel, is known to be cold or never returns;
# - of calls to memcpy and its kin, only those in a loop that holds no other loop and no kernel;
# - an intrinsic called from anywhere, which is what becomes of a helper that is not inlined and holds the loop itself.

BEGIN {
    KERNEL = "Token>::enter::enter"
    NEVER_RETURNS = "panic|_fail|_Unwind_Resume|abort"
    # Marked #[cold], which the disassembly does not show. It runs once for each piece of a header.
    COLD = "^pomd::header::Header::gather$"
    # These finish the last packet of a batch of sponges, in kernels of their own.
    COLD = COLD "|^(<opp_mro::key::Key as opp_mro::entries::Entries>|opp_mro::entries::blake2b::.*)::(mrs_absorb|finish_duplex)$"
    MEMORY = "^mem(cpy|move|set)"
    INTRINSIC = "core_arch::"
    DETECTION = "xgetbv|cpuid"
}

function address(text) {
    sub(/^(\*ABS\*\+)?(0x)?0*/, "", text)
    sub(/:$/, "", text)
    return text
}

NR == FNR {
    if ($2 ~ /^R_/) slot[address($1)] = $3
    else if (match($0, /\.text\t[0-9a-f]+ +(\.hidden )?/)) symbol[address($1)] = substr($0, RSTART + RLENGTH)
    next
}

/^[0-9a-f]+ <.*>:$/ {
    end_function()
    name = substr($0, length($1) + 3, length($0) - length($1) - 4)
    next
}

/^ *[0-9a-f]+:\t/ && $2 !~ /^(nop|int3|cs|data16)/ {
    at[++count] = address($1)
    numbered[at[count]] = count
    # x86-64 calls other crates through a table, often by way of a register.
    if ($2 == "mov" && $3 ~ /\(%rip\),/) loaded[substr($3, index($3, ",") + 1)] = pointee($5)

    if ($2 ~ /^(call|bl|blr)$/) {
        callee[count] = called()
        stops[count] = callee[count] ~ NEVER_RETURNS
    } else if ($2 ~ /^(j[a-z]+|b|b\.[a-z]+|br|[ct]bn?z)$/) {
        stops[count] = $2 ~ /^(jmp|b|br)$/
        if ($3 ~ /^(\*%|x)/ && stops[count]) switches[count] = 1
        else if (match($0, /[0-9a-f]+ </)) target[count] = substr($0, RSTART, RLENGTH - 2)
    } else {
        stops[count] = $2 ~ /^(ret|ud2|brk|udf)$/
    }
}

END {
    end_function()
    printf "%d kernels, %d with loops, %d faults\n", kernels, kernels_with_loops, faults
    exit faults || !kernels_with_loops
}

function pointee(entry,    value) {
    value = slot[entry]
    return address(value) in symbol ? symbol[address(value)] : value
}

function called(    text) {
    if ($3 ~ /\(%rip\)$/) text = pointee($5)
    else if ($3 ~ /^\*%/) text = loaded[substr($3, 2)]
    else if (match($0, /<.*>/)) text = substr($0, RSTART + 1, RLENGTH - 2)
    return text == "" ? "a function pointer" : text
}

function report(call, problem) {
    printf "%s, at %s: %s %s\n", name, at[call], problem, callee[call]
    faults++
}

function end_function(    call) {
    for (call in callee) {
        if (callee[call] ~ INTRINSIC && callee[call] !~ DETECTION) {
            report(call, "calls the intrinsic")
            break
        }
    }
    if (name ~ KERNEL) check_kernel()
    count = 0
    split("", numbered); split("", callee); split("", target); split("", switches); split("", loaded)
}

function check_kernel(    call) {
    link()
    kernels++
    widen()
    kernels_with_loops += has_cycle(region)
    for (call in callee) {
        if (stops[call] || callee[call] ~ KERNEL || callee[call] ~ COLD) continue
        widen()
        if (narrow(call) && (callee[call] !~ MEMORY || is_hot(call))) report(call, "a loop calls")
    }
}

function is_hot(call,    other) {
    while (narrow(call)) continue
    for (other in callee) if (other in region && callee[other] ~ KERNEL) return 0
    return !has_cycle(region)
}

function add_edge(from, to) {
    after[from] = after[from] " " to
    before[to] = before[to] " " from
}

# Builds the graph of the function's instructions.
function link(    i, from) {
    split("", after); split("", before)
    for (i = 1; i <= count; i++) {
        if (!stops[i] && i < count) add_edge(i, i + 1)
        if (i in target && target[i] in numbered) add_edge(i, numbered[target[i]])
    }
    # A jump table is not in the disassembly. Its targets are the later instructions that nothing else leads to.
    for (i = 2; i <= count; i++) {
        if (i in before) continue
        for (from in switches) if (from + 0 < i) add_edge(from, i)
    }
}

function widen(    i) {
    split("", region)
    for (i = 1; i <= count; i++) region[i] = 1
}

function reach(start, edges, seen,    stack, depth, neighbours, n) {
    stack[depth = 1] = start
    while (depth) {
        for (n = split(edges[stack[depth--]], neighbours, " "); n; n--) {
            if (neighbours[n] in region && !(neighbours[n] in seen)) seen[stack[++depth] = neighbours[n]] = 1
        }
    }
}

# Narrows `region` to the outermost loop around the instruction, if there is one. It leaves out that loop's entry
# points, so that only inner loops remain as cycles.
function narrow(instruction,    forward, backward, loop, i, neighbours, n) {
    reach(instruction, after, forward)
    if (!(instruction in forward)) return 0
    reach(instruction, before, backward)
    for (i in forward) if (i in backward) loop[i] = 1
    split("", region)
    for (i in loop) {
        for (n = split(before[i], neighbours, " "); n && neighbours[n] in loop; n--) continue
        if (!n && i + 0 > 1) region[i] = 1
    }
    return 1
}

# Whether these instructions hold a cycle: peeling off those with no way in then leaves some behind.
function has_cycle(set,    ways_in, stack, depth, left, neighbours, i, n) {
    for (i in set) {
        left++
        for (n = split(after[i], neighbours, " "); n; n--) ways_in[neighbours[n]]++
    }
    for (i in set) if (!ways_in[i]) stack[++depth] = i
    for (; depth; left--) {
        for (n = split(after[stack[depth--]], neighbours, " "); n; n--) {
            if (neighbours[n] in set && !--ways_in[neighbours[n]]) stack[++depth] = neighbours[n]
        }
    }
    return left > 0
}
