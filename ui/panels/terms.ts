// The glossary: each term of the page in a sentence or two, in NVIDIA's words.

export const terms = {
  "active lanes":
    "The lanes of a warp that take part in an instruction. The others took another path, or their condition is false.",
  "arithmetic intensity":
    "The operations that a kernel does for each byte that it moves. The lower it is, the more memory decides the speed.",
  atomic:
    "A read, change and write of memory that nothing can interrupt. Atomics on the same address are done one after another.",
  bank: "One of the columns of shared memory, 4 bytes wide. Consecutive words lie in consecutive banks, and each bank gives one word in a pass.",
  "bank conflict":
    "Lanes of a warp needing different words of the same bank, so that they take turns. Lanes that need the same word share it at no cost.",
  barrier: "A point that every warp of a block must reach before any goes on: __syncthreads() in CUDA.",
  block: "A group of threads that runs on one SM, shares its shared memory, and can meet at barriers.",
  "cache line":
    "128 bytes at an address that is a multiple of 128. A cache keeps track of lines, and fills them by sector.",
  coalescing:
    "Serving a warp's lanes with few sectors. It works when neighbouring lanes use neighbouring addresses; otherwise most of what is moved is never used.",
  "constant cache":
    "A small cache for kernel parameters and constants. It gives one address at a time, to every lane that wants it.",
  cycle: "One tick of the GPU's clock. A GPU has one or two thousand million in a second.",
  divergence:
    "Threads of one warp taking different paths. The warp runs each path in turn, with the lanes of the other paths switched off.",
  DRAM: "The GPU's main memory, beside the chip. It is large, hundreds of cycles away, and shared by all the SMs.",
  fence: "An instruction that waits until a thread's earlier writes can be seen by others.",
  "global memory": "The memory that every thread and the host can reach. It lies in DRAM, and is cached in L2 and L1.",
  grid: "All the blocks of one launch of a kernel.",
  "hit rate": "The share of the sectors asked of a cache that it had, or had already sent for.",
  "initiation interval":
    "The cycles between the starts of two instructions in one unit. It sets the unit's throughput.",
  IPC: "Instructions per cycle. Warp IPC counts an instruction once, and thread IPC once for each active lane.",
  issue: "A scheduler starting a warp's next instruction. It can issue one in each cycle.",
  kernel: "A function that the GPU runs once in every thread of a grid.",
  L1: "The data cache inside each SM. It is the first place where a global load looks.",
  L2: "The cache that all the SMs share. Everything to and from DRAM passes through it, and global atomics are done in it.",
  lane: "A thread's place in its warp.",
  latency:
    "The cycles from an instruction's start until its result can be used. A GPU hides it by running other warps meanwhile.",
  "local memory":
    "A thread's own memory, for what does not fit in registers or is indexed at run time. It is no nearer than global memory.",
  occupancy:
    "The warps that an SM holds, as a share of the most that it can. More warps hide more latency, but past a point they gain nothing.",
  pass: "One turn of shared memory, in which each bank gives one word. Nsight Compute calls it a wavefront.",
  pc: "The program counter: an instruction's address in the kernel's code.",
  PTX: "NVIDIA's portable assembly language. An assembler rewrites it as SASS, the code that the GPU runs.",
  register: "A thread's fastest storage. An SM's registers are divided among all the threads that it holds.",
  roofline:
    "A plot of speed against arithmetic intensity. Memory's bandwidth makes the sloping roof and the units' peak the flat one; no kernel is above either.",
  SASS: "The machine code of NVIDIA's GPUs. A trace records it as it ran.",
  scheduler: "The part of an SM that picks, in each cycle, one of its ready warps to issue.",
  scoreboard: "The record of which registers still await a result. An instruction that needs one of them stalls.",
  sector: "32 bytes at an address that is a multiple of 32: the least that the caches move.",
  "shared memory": "Fast memory inside an SM, which the threads of a block share and the program manages.",
  shuffle: "An instruction with which the lanes of a warp read each other's registers, with no memory between.",
  SM: "One of the GPU's processors, with its own schedulers, execution units, registers and L1.",
  "special function unit": "The SFU: a narrow unit for reciprocals, roots, logarithms, sines and conversions.",
  stall: "A cycle in which a warp cannot issue. It costs time only if no other warp of its scheduler can.",
  "tensor unit":
    "A unit that multiplies small matrices, whose elements are spread over the registers of a warp's lanes.",
  thread: "One run of the kernel's code, with its own registers and index.",
  warp: "Threads that run together, each instruction at once: 32 on NVIDIA's GPUs and 64 on AMD's GCN.",
  "warp-cycle": "One warp for one cycle. Ten warps that wait for ten cycles make a hundred.",
} as const;

export type TermName = keyof typeof terms;
