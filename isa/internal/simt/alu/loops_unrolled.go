// Code generated from loops.go. DO NOT EDIT.

package alu

func addLoop(d, a, b, _, _ *Row) {
	d[0] = a[0] + b[0]
	d[1] = a[1] + b[1]
	d[2] = a[2] + b[2]
	d[3] = a[3] + b[3]
	d[4] = a[4] + b[4]
	d[5] = a[5] + b[5]
	d[6] = a[6] + b[6]
	d[7] = a[7] + b[7]
	d[8] = a[8] + b[8]
	d[9] = a[9] + b[9]
	d[10] = a[10] + b[10]
	d[11] = a[11] + b[11]
	d[12] = a[12] + b[12]
	d[13] = a[13] + b[13]
	d[14] = a[14] + b[14]
	d[15] = a[15] + b[15]
	d[16] = a[16] + b[16]
	d[17] = a[17] + b[17]
	d[18] = a[18] + b[18]
	d[19] = a[19] + b[19]
	d[20] = a[20] + b[20]
	d[21] = a[21] + b[21]
	d[22] = a[22] + b[22]
	d[23] = a[23] + b[23]
	d[24] = a[24] + b[24]
	d[25] = a[25] + b[25]
	d[26] = a[26] + b[26]
	d[27] = a[27] + b[27]
	d[28] = a[28] + b[28]
	d[29] = a[29] + b[29]
	d[30] = a[30] + b[30]
	d[31] = a[31] + b[31]
}

func subLoop(d, a, b, _, _ *Row) {
	d[0] = a[0] - b[0]
	d[1] = a[1] - b[1]
	d[2] = a[2] - b[2]
	d[3] = a[3] - b[3]
	d[4] = a[4] - b[4]
	d[5] = a[5] - b[5]
	d[6] = a[6] - b[6]
	d[7] = a[7] - b[7]
	d[8] = a[8] - b[8]
	d[9] = a[9] - b[9]
	d[10] = a[10] - b[10]
	d[11] = a[11] - b[11]
	d[12] = a[12] - b[12]
	d[13] = a[13] - b[13]
	d[14] = a[14] - b[14]
	d[15] = a[15] - b[15]
	d[16] = a[16] - b[16]
	d[17] = a[17] - b[17]
	d[18] = a[18] - b[18]
	d[19] = a[19] - b[19]
	d[20] = a[20] - b[20]
	d[21] = a[21] - b[21]
	d[22] = a[22] - b[22]
	d[23] = a[23] - b[23]
	d[24] = a[24] - b[24]
	d[25] = a[25] - b[25]
	d[26] = a[26] - b[26]
	d[27] = a[27] - b[27]
	d[28] = a[28] - b[28]
	d[29] = a[29] - b[29]
	d[30] = a[30] - b[30]
	d[31] = a[31] - b[31]
}

func mulLoop(d, a, b, _, _ *Row) {
	d[0] = a[0] * b[0]
	d[1] = a[1] * b[1]
	d[2] = a[2] * b[2]
	d[3] = a[3] * b[3]
	d[4] = a[4] * b[4]
	d[5] = a[5] * b[5]
	d[6] = a[6] * b[6]
	d[7] = a[7] * b[7]
	d[8] = a[8] * b[8]
	d[9] = a[9] * b[9]
	d[10] = a[10] * b[10]
	d[11] = a[11] * b[11]
	d[12] = a[12] * b[12]
	d[13] = a[13] * b[13]
	d[14] = a[14] * b[14]
	d[15] = a[15] * b[15]
	d[16] = a[16] * b[16]
	d[17] = a[17] * b[17]
	d[18] = a[18] * b[18]
	d[19] = a[19] * b[19]
	d[20] = a[20] * b[20]
	d[21] = a[21] * b[21]
	d[22] = a[22] * b[22]
	d[23] = a[23] * b[23]
	d[24] = a[24] * b[24]
	d[25] = a[25] * b[25]
	d[26] = a[26] * b[26]
	d[27] = a[27] * b[27]
	d[28] = a[28] * b[28]
	d[29] = a[29] * b[29]
	d[30] = a[30] * b[30]
	d[31] = a[31] * b[31]
}

func madLoop(d, a, b, c, _ *Row) {
	d[0] = a[0]*b[0] + c[0]
	d[1] = a[1]*b[1] + c[1]
	d[2] = a[2]*b[2] + c[2]
	d[3] = a[3]*b[3] + c[3]
	d[4] = a[4]*b[4] + c[4]
	d[5] = a[5]*b[5] + c[5]
	d[6] = a[6]*b[6] + c[6]
	d[7] = a[7]*b[7] + c[7]
	d[8] = a[8]*b[8] + c[8]
	d[9] = a[9]*b[9] + c[9]
	d[10] = a[10]*b[10] + c[10]
	d[11] = a[11]*b[11] + c[11]
	d[12] = a[12]*b[12] + c[12]
	d[13] = a[13]*b[13] + c[13]
	d[14] = a[14]*b[14] + c[14]
	d[15] = a[15]*b[15] + c[15]
	d[16] = a[16]*b[16] + c[16]
	d[17] = a[17]*b[17] + c[17]
	d[18] = a[18]*b[18] + c[18]
	d[19] = a[19]*b[19] + c[19]
	d[20] = a[20]*b[20] + c[20]
	d[21] = a[21]*b[21] + c[21]
	d[22] = a[22]*b[22] + c[22]
	d[23] = a[23]*b[23] + c[23]
	d[24] = a[24]*b[24] + c[24]
	d[25] = a[25]*b[25] + c[25]
	d[26] = a[26]*b[26] + c[26]
	d[27] = a[27]*b[27] + c[27]
	d[28] = a[28]*b[28] + c[28]
	d[29] = a[29]*b[29] + c[29]
	d[30] = a[30]*b[30] + c[30]
	d[31] = a[31]*b[31] + c[31]
}

func madWideSignedLoop(d, a, b, c, _ *Row) {
	d[0] = uint64(int64(int32(a[0]))*int64(int32(b[0]))) + c[0]
	d[1] = uint64(int64(int32(a[1]))*int64(int32(b[1]))) + c[1]
	d[2] = uint64(int64(int32(a[2]))*int64(int32(b[2]))) + c[2]
	d[3] = uint64(int64(int32(a[3]))*int64(int32(b[3]))) + c[3]
	d[4] = uint64(int64(int32(a[4]))*int64(int32(b[4]))) + c[4]
	d[5] = uint64(int64(int32(a[5]))*int64(int32(b[5]))) + c[5]
	d[6] = uint64(int64(int32(a[6]))*int64(int32(b[6]))) + c[6]
	d[7] = uint64(int64(int32(a[7]))*int64(int32(b[7]))) + c[7]
	d[8] = uint64(int64(int32(a[8]))*int64(int32(b[8]))) + c[8]
	d[9] = uint64(int64(int32(a[9]))*int64(int32(b[9]))) + c[9]
	d[10] = uint64(int64(int32(a[10]))*int64(int32(b[10]))) + c[10]
	d[11] = uint64(int64(int32(a[11]))*int64(int32(b[11]))) + c[11]
	d[12] = uint64(int64(int32(a[12]))*int64(int32(b[12]))) + c[12]
	d[13] = uint64(int64(int32(a[13]))*int64(int32(b[13]))) + c[13]
	d[14] = uint64(int64(int32(a[14]))*int64(int32(b[14]))) + c[14]
	d[15] = uint64(int64(int32(a[15]))*int64(int32(b[15]))) + c[15]
	d[16] = uint64(int64(int32(a[16]))*int64(int32(b[16]))) + c[16]
	d[17] = uint64(int64(int32(a[17]))*int64(int32(b[17]))) + c[17]
	d[18] = uint64(int64(int32(a[18]))*int64(int32(b[18]))) + c[18]
	d[19] = uint64(int64(int32(a[19]))*int64(int32(b[19]))) + c[19]
	d[20] = uint64(int64(int32(a[20]))*int64(int32(b[20]))) + c[20]
	d[21] = uint64(int64(int32(a[21]))*int64(int32(b[21]))) + c[21]
	d[22] = uint64(int64(int32(a[22]))*int64(int32(b[22]))) + c[22]
	d[23] = uint64(int64(int32(a[23]))*int64(int32(b[23]))) + c[23]
	d[24] = uint64(int64(int32(a[24]))*int64(int32(b[24]))) + c[24]
	d[25] = uint64(int64(int32(a[25]))*int64(int32(b[25]))) + c[25]
	d[26] = uint64(int64(int32(a[26]))*int64(int32(b[26]))) + c[26]
	d[27] = uint64(int64(int32(a[27]))*int64(int32(b[27]))) + c[27]
	d[28] = uint64(int64(int32(a[28]))*int64(int32(b[28]))) + c[28]
	d[29] = uint64(int64(int32(a[29]))*int64(int32(b[29]))) + c[29]
	d[30] = uint64(int64(int32(a[30]))*int64(int32(b[30]))) + c[30]
	d[31] = uint64(int64(int32(a[31]))*int64(int32(b[31]))) + c[31]
}

func madWideUnsignedLoop(d, a, b, c, _ *Row) {
	d[0] = uint64(uint32(a[0]))*uint64(uint32(b[0])) + c[0]
	d[1] = uint64(uint32(a[1]))*uint64(uint32(b[1])) + c[1]
	d[2] = uint64(uint32(a[2]))*uint64(uint32(b[2])) + c[2]
	d[3] = uint64(uint32(a[3]))*uint64(uint32(b[3])) + c[3]
	d[4] = uint64(uint32(a[4]))*uint64(uint32(b[4])) + c[4]
	d[5] = uint64(uint32(a[5]))*uint64(uint32(b[5])) + c[5]
	d[6] = uint64(uint32(a[6]))*uint64(uint32(b[6])) + c[6]
	d[7] = uint64(uint32(a[7]))*uint64(uint32(b[7])) + c[7]
	d[8] = uint64(uint32(a[8]))*uint64(uint32(b[8])) + c[8]
	d[9] = uint64(uint32(a[9]))*uint64(uint32(b[9])) + c[9]
	d[10] = uint64(uint32(a[10]))*uint64(uint32(b[10])) + c[10]
	d[11] = uint64(uint32(a[11]))*uint64(uint32(b[11])) + c[11]
	d[12] = uint64(uint32(a[12]))*uint64(uint32(b[12])) + c[12]
	d[13] = uint64(uint32(a[13]))*uint64(uint32(b[13])) + c[13]
	d[14] = uint64(uint32(a[14]))*uint64(uint32(b[14])) + c[14]
	d[15] = uint64(uint32(a[15]))*uint64(uint32(b[15])) + c[15]
	d[16] = uint64(uint32(a[16]))*uint64(uint32(b[16])) + c[16]
	d[17] = uint64(uint32(a[17]))*uint64(uint32(b[17])) + c[17]
	d[18] = uint64(uint32(a[18]))*uint64(uint32(b[18])) + c[18]
	d[19] = uint64(uint32(a[19]))*uint64(uint32(b[19])) + c[19]
	d[20] = uint64(uint32(a[20]))*uint64(uint32(b[20])) + c[20]
	d[21] = uint64(uint32(a[21]))*uint64(uint32(b[21])) + c[21]
	d[22] = uint64(uint32(a[22]))*uint64(uint32(b[22])) + c[22]
	d[23] = uint64(uint32(a[23]))*uint64(uint32(b[23])) + c[23]
	d[24] = uint64(uint32(a[24]))*uint64(uint32(b[24])) + c[24]
	d[25] = uint64(uint32(a[25]))*uint64(uint32(b[25])) + c[25]
	d[26] = uint64(uint32(a[26]))*uint64(uint32(b[26])) + c[26]
	d[27] = uint64(uint32(a[27]))*uint64(uint32(b[27])) + c[27]
	d[28] = uint64(uint32(a[28]))*uint64(uint32(b[28])) + c[28]
	d[29] = uint64(uint32(a[29]))*uint64(uint32(b[29])) + c[29]
	d[30] = uint64(uint32(a[30]))*uint64(uint32(b[30])) + c[30]
	d[31] = uint64(uint32(a[31]))*uint64(uint32(b[31])) + c[31]
}

func selectLoop(d, a, b, c, _ *Row) {
	d[0] = b[0] ^ (a[0]^b[0])&-(c[0]&1)
	d[1] = b[1] ^ (a[1]^b[1])&-(c[1]&1)
	d[2] = b[2] ^ (a[2]^b[2])&-(c[2]&1)
	d[3] = b[3] ^ (a[3]^b[3])&-(c[3]&1)
	d[4] = b[4] ^ (a[4]^b[4])&-(c[4]&1)
	d[5] = b[5] ^ (a[5]^b[5])&-(c[5]&1)
	d[6] = b[6] ^ (a[6]^b[6])&-(c[6]&1)
	d[7] = b[7] ^ (a[7]^b[7])&-(c[7]&1)
	d[8] = b[8] ^ (a[8]^b[8])&-(c[8]&1)
	d[9] = b[9] ^ (a[9]^b[9])&-(c[9]&1)
	d[10] = b[10] ^ (a[10]^b[10])&-(c[10]&1)
	d[11] = b[11] ^ (a[11]^b[11])&-(c[11]&1)
	d[12] = b[12] ^ (a[12]^b[12])&-(c[12]&1)
	d[13] = b[13] ^ (a[13]^b[13])&-(c[13]&1)
	d[14] = b[14] ^ (a[14]^b[14])&-(c[14]&1)
	d[15] = b[15] ^ (a[15]^b[15])&-(c[15]&1)
	d[16] = b[16] ^ (a[16]^b[16])&-(c[16]&1)
	d[17] = b[17] ^ (a[17]^b[17])&-(c[17]&1)
	d[18] = b[18] ^ (a[18]^b[18])&-(c[18]&1)
	d[19] = b[19] ^ (a[19]^b[19])&-(c[19]&1)
	d[20] = b[20] ^ (a[20]^b[20])&-(c[20]&1)
	d[21] = b[21] ^ (a[21]^b[21])&-(c[21]&1)
	d[22] = b[22] ^ (a[22]^b[22])&-(c[22]&1)
	d[23] = b[23] ^ (a[23]^b[23])&-(c[23]&1)
	d[24] = b[24] ^ (a[24]^b[24])&-(c[24]&1)
	d[25] = b[25] ^ (a[25]^b[25])&-(c[25]&1)
	d[26] = b[26] ^ (a[26]^b[26])&-(c[26]&1)
	d[27] = b[27] ^ (a[27]^b[27])&-(c[27]&1)
	d[28] = b[28] ^ (a[28]^b[28])&-(c[28]&1)
	d[29] = b[29] ^ (a[29]^b[29])&-(c[29]&1)
	d[30] = b[30] ^ (a[30]^b[30])&-(c[30]&1)
	d[31] = b[31] ^ (a[31]^b[31])&-(c[31]&1)
}

func andLoop(d, a, b *Row, mask uint64) {
	d[0] = a[0] & b[0] & mask
	d[1] = a[1] & b[1] & mask
	d[2] = a[2] & b[2] & mask
	d[3] = a[3] & b[3] & mask
	d[4] = a[4] & b[4] & mask
	d[5] = a[5] & b[5] & mask
	d[6] = a[6] & b[6] & mask
	d[7] = a[7] & b[7] & mask
	d[8] = a[8] & b[8] & mask
	d[9] = a[9] & b[9] & mask
	d[10] = a[10] & b[10] & mask
	d[11] = a[11] & b[11] & mask
	d[12] = a[12] & b[12] & mask
	d[13] = a[13] & b[13] & mask
	d[14] = a[14] & b[14] & mask
	d[15] = a[15] & b[15] & mask
	d[16] = a[16] & b[16] & mask
	d[17] = a[17] & b[17] & mask
	d[18] = a[18] & b[18] & mask
	d[19] = a[19] & b[19] & mask
	d[20] = a[20] & b[20] & mask
	d[21] = a[21] & b[21] & mask
	d[22] = a[22] & b[22] & mask
	d[23] = a[23] & b[23] & mask
	d[24] = a[24] & b[24] & mask
	d[25] = a[25] & b[25] & mask
	d[26] = a[26] & b[26] & mask
	d[27] = a[27] & b[27] & mask
	d[28] = a[28] & b[28] & mask
	d[29] = a[29] & b[29] & mask
	d[30] = a[30] & b[30] & mask
	d[31] = a[31] & b[31] & mask
}

func orLoop(d, a, b *Row, mask uint64) {
	d[0] = (a[0] | b[0]) & mask
	d[1] = (a[1] | b[1]) & mask
	d[2] = (a[2] | b[2]) & mask
	d[3] = (a[3] | b[3]) & mask
	d[4] = (a[4] | b[4]) & mask
	d[5] = (a[5] | b[5]) & mask
	d[6] = (a[6] | b[6]) & mask
	d[7] = (a[7] | b[7]) & mask
	d[8] = (a[8] | b[8]) & mask
	d[9] = (a[9] | b[9]) & mask
	d[10] = (a[10] | b[10]) & mask
	d[11] = (a[11] | b[11]) & mask
	d[12] = (a[12] | b[12]) & mask
	d[13] = (a[13] | b[13]) & mask
	d[14] = (a[14] | b[14]) & mask
	d[15] = (a[15] | b[15]) & mask
	d[16] = (a[16] | b[16]) & mask
	d[17] = (a[17] | b[17]) & mask
	d[18] = (a[18] | b[18]) & mask
	d[19] = (a[19] | b[19]) & mask
	d[20] = (a[20] | b[20]) & mask
	d[21] = (a[21] | b[21]) & mask
	d[22] = (a[22] | b[22]) & mask
	d[23] = (a[23] | b[23]) & mask
	d[24] = (a[24] | b[24]) & mask
	d[25] = (a[25] | b[25]) & mask
	d[26] = (a[26] | b[26]) & mask
	d[27] = (a[27] | b[27]) & mask
	d[28] = (a[28] | b[28]) & mask
	d[29] = (a[29] | b[29]) & mask
	d[30] = (a[30] | b[30]) & mask
	d[31] = (a[31] | b[31]) & mask
}

func xorLoop(d, a, b *Row, mask uint64) {
	d[0] = (a[0] ^ b[0]) & mask
	d[1] = (a[1] ^ b[1]) & mask
	d[2] = (a[2] ^ b[2]) & mask
	d[3] = (a[3] ^ b[3]) & mask
	d[4] = (a[4] ^ b[4]) & mask
	d[5] = (a[5] ^ b[5]) & mask
	d[6] = (a[6] ^ b[6]) & mask
	d[7] = (a[7] ^ b[7]) & mask
	d[8] = (a[8] ^ b[8]) & mask
	d[9] = (a[9] ^ b[9]) & mask
	d[10] = (a[10] ^ b[10]) & mask
	d[11] = (a[11] ^ b[11]) & mask
	d[12] = (a[12] ^ b[12]) & mask
	d[13] = (a[13] ^ b[13]) & mask
	d[14] = (a[14] ^ b[14]) & mask
	d[15] = (a[15] ^ b[15]) & mask
	d[16] = (a[16] ^ b[16]) & mask
	d[17] = (a[17] ^ b[17]) & mask
	d[18] = (a[18] ^ b[18]) & mask
	d[19] = (a[19] ^ b[19]) & mask
	d[20] = (a[20] ^ b[20]) & mask
	d[21] = (a[21] ^ b[21]) & mask
	d[22] = (a[22] ^ b[22]) & mask
	d[23] = (a[23] ^ b[23]) & mask
	d[24] = (a[24] ^ b[24]) & mask
	d[25] = (a[25] ^ b[25]) & mask
	d[26] = (a[26] ^ b[26]) & mask
	d[27] = (a[27] ^ b[27]) & mask
	d[28] = (a[28] ^ b[28]) & mask
	d[29] = (a[29] ^ b[29]) & mask
	d[30] = (a[30] ^ b[30]) & mask
	d[31] = (a[31] ^ b[31]) & mask
}

func shlLoop(d, a, b, _, _ *Row) {
	d[0] = a[0] << uint32(b[0])
	d[1] = a[1] << uint32(b[1])
	d[2] = a[2] << uint32(b[2])
	d[3] = a[3] << uint32(b[3])
	d[4] = a[4] << uint32(b[4])
	d[5] = a[5] << uint32(b[5])
	d[6] = a[6] << uint32(b[6])
	d[7] = a[7] << uint32(b[7])
	d[8] = a[8] << uint32(b[8])
	d[9] = a[9] << uint32(b[9])
	d[10] = a[10] << uint32(b[10])
	d[11] = a[11] << uint32(b[11])
	d[12] = a[12] << uint32(b[12])
	d[13] = a[13] << uint32(b[13])
	d[14] = a[14] << uint32(b[14])
	d[15] = a[15] << uint32(b[15])
	d[16] = a[16] << uint32(b[16])
	d[17] = a[17] << uint32(b[17])
	d[18] = a[18] << uint32(b[18])
	d[19] = a[19] << uint32(b[19])
	d[20] = a[20] << uint32(b[20])
	d[21] = a[21] << uint32(b[21])
	d[22] = a[22] << uint32(b[22])
	d[23] = a[23] << uint32(b[23])
	d[24] = a[24] << uint32(b[24])
	d[25] = a[25] << uint32(b[25])
	d[26] = a[26] << uint32(b[26])
	d[27] = a[27] << uint32(b[27])
	d[28] = a[28] << uint32(b[28])
	d[29] = a[29] << uint32(b[29])
	d[30] = a[30] << uint32(b[30])
	d[31] = a[31] << uint32(b[31])
}

func shrLoop(d, a, b *Row, mask uint64) {
	d[0] = a[0] & mask >> uint32(b[0])
	d[1] = a[1] & mask >> uint32(b[1])
	d[2] = a[2] & mask >> uint32(b[2])
	d[3] = a[3] & mask >> uint32(b[3])
	d[4] = a[4] & mask >> uint32(b[4])
	d[5] = a[5] & mask >> uint32(b[5])
	d[6] = a[6] & mask >> uint32(b[6])
	d[7] = a[7] & mask >> uint32(b[7])
	d[8] = a[8] & mask >> uint32(b[8])
	d[9] = a[9] & mask >> uint32(b[9])
	d[10] = a[10] & mask >> uint32(b[10])
	d[11] = a[11] & mask >> uint32(b[11])
	d[12] = a[12] & mask >> uint32(b[12])
	d[13] = a[13] & mask >> uint32(b[13])
	d[14] = a[14] & mask >> uint32(b[14])
	d[15] = a[15] & mask >> uint32(b[15])
	d[16] = a[16] & mask >> uint32(b[16])
	d[17] = a[17] & mask >> uint32(b[17])
	d[18] = a[18] & mask >> uint32(b[18])
	d[19] = a[19] & mask >> uint32(b[19])
	d[20] = a[20] & mask >> uint32(b[20])
	d[21] = a[21] & mask >> uint32(b[21])
	d[22] = a[22] & mask >> uint32(b[22])
	d[23] = a[23] & mask >> uint32(b[23])
	d[24] = a[24] & mask >> uint32(b[24])
	d[25] = a[25] & mask >> uint32(b[25])
	d[26] = a[26] & mask >> uint32(b[26])
	d[27] = a[27] & mask >> uint32(b[27])
	d[28] = a[28] & mask >> uint32(b[28])
	d[29] = a[29] & mask >> uint32(b[29])
	d[30] = a[30] & mask >> uint32(b[30])
	d[31] = a[31] & mask >> uint32(b[31])
}

// extendLoop copies a bit over the spare ones above it.
func extendLoop(d, a *Row, spare uint, mask uint64) {
	spare &= 63
	d[0] = uint64(int64(a[0]<<spare)>>spare) & mask
	d[1] = uint64(int64(a[1]<<spare)>>spare) & mask
	d[2] = uint64(int64(a[2]<<spare)>>spare) & mask
	d[3] = uint64(int64(a[3]<<spare)>>spare) & mask
	d[4] = uint64(int64(a[4]<<spare)>>spare) & mask
	d[5] = uint64(int64(a[5]<<spare)>>spare) & mask
	d[6] = uint64(int64(a[6]<<spare)>>spare) & mask
	d[7] = uint64(int64(a[7]<<spare)>>spare) & mask
	d[8] = uint64(int64(a[8]<<spare)>>spare) & mask
	d[9] = uint64(int64(a[9]<<spare)>>spare) & mask
	d[10] = uint64(int64(a[10]<<spare)>>spare) & mask
	d[11] = uint64(int64(a[11]<<spare)>>spare) & mask
	d[12] = uint64(int64(a[12]<<spare)>>spare) & mask
	d[13] = uint64(int64(a[13]<<spare)>>spare) & mask
	d[14] = uint64(int64(a[14]<<spare)>>spare) & mask
	d[15] = uint64(int64(a[15]<<spare)>>spare) & mask
	d[16] = uint64(int64(a[16]<<spare)>>spare) & mask
	d[17] = uint64(int64(a[17]<<spare)>>spare) & mask
	d[18] = uint64(int64(a[18]<<spare)>>spare) & mask
	d[19] = uint64(int64(a[19]<<spare)>>spare) & mask
	d[20] = uint64(int64(a[20]<<spare)>>spare) & mask
	d[21] = uint64(int64(a[21]<<spare)>>spare) & mask
	d[22] = uint64(int64(a[22]<<spare)>>spare) & mask
	d[23] = uint64(int64(a[23]<<spare)>>spare) & mask
	d[24] = uint64(int64(a[24]<<spare)>>spare) & mask
	d[25] = uint64(int64(a[25]<<spare)>>spare) & mask
	d[26] = uint64(int64(a[26]<<spare)>>spare) & mask
	d[27] = uint64(int64(a[27]<<spare)>>spare) & mask
	d[28] = uint64(int64(a[28]<<spare)>>spare) & mask
	d[29] = uint64(int64(a[29]<<spare)>>spare) & mask
	d[30] = uint64(int64(a[30]<<spare)>>spare) & mask
	d[31] = uint64(int64(a[31]<<spare)>>spare) & mask
}

// lessLoop compares the bits in mask as unsigned numbers, after inverting those in sign.
func lessLoop(d, a, b *Row, mask, sign, negate uint64) {
	d[0] = bit(a[0]&mask^sign < b[0]&mask^sign) ^ negate
	d[1] = bit(a[1]&mask^sign < b[1]&mask^sign) ^ negate
	d[2] = bit(a[2]&mask^sign < b[2]&mask^sign) ^ negate
	d[3] = bit(a[3]&mask^sign < b[3]&mask^sign) ^ negate
	d[4] = bit(a[4]&mask^sign < b[4]&mask^sign) ^ negate
	d[5] = bit(a[5]&mask^sign < b[5]&mask^sign) ^ negate
	d[6] = bit(a[6]&mask^sign < b[6]&mask^sign) ^ negate
	d[7] = bit(a[7]&mask^sign < b[7]&mask^sign) ^ negate
	d[8] = bit(a[8]&mask^sign < b[8]&mask^sign) ^ negate
	d[9] = bit(a[9]&mask^sign < b[9]&mask^sign) ^ negate
	d[10] = bit(a[10]&mask^sign < b[10]&mask^sign) ^ negate
	d[11] = bit(a[11]&mask^sign < b[11]&mask^sign) ^ negate
	d[12] = bit(a[12]&mask^sign < b[12]&mask^sign) ^ negate
	d[13] = bit(a[13]&mask^sign < b[13]&mask^sign) ^ negate
	d[14] = bit(a[14]&mask^sign < b[14]&mask^sign) ^ negate
	d[15] = bit(a[15]&mask^sign < b[15]&mask^sign) ^ negate
	d[16] = bit(a[16]&mask^sign < b[16]&mask^sign) ^ negate
	d[17] = bit(a[17]&mask^sign < b[17]&mask^sign) ^ negate
	d[18] = bit(a[18]&mask^sign < b[18]&mask^sign) ^ negate
	d[19] = bit(a[19]&mask^sign < b[19]&mask^sign) ^ negate
	d[20] = bit(a[20]&mask^sign < b[20]&mask^sign) ^ negate
	d[21] = bit(a[21]&mask^sign < b[21]&mask^sign) ^ negate
	d[22] = bit(a[22]&mask^sign < b[22]&mask^sign) ^ negate
	d[23] = bit(a[23]&mask^sign < b[23]&mask^sign) ^ negate
	d[24] = bit(a[24]&mask^sign < b[24]&mask^sign) ^ negate
	d[25] = bit(a[25]&mask^sign < b[25]&mask^sign) ^ negate
	d[26] = bit(a[26]&mask^sign < b[26]&mask^sign) ^ negate
	d[27] = bit(a[27]&mask^sign < b[27]&mask^sign) ^ negate
	d[28] = bit(a[28]&mask^sign < b[28]&mask^sign) ^ negate
	d[29] = bit(a[29]&mask^sign < b[29]&mask^sign) ^ negate
	d[30] = bit(a[30]&mask^sign < b[30]&mask^sign) ^ negate
	d[31] = bit(a[31]&mask^sign < b[31]&mask^sign) ^ negate
}

func equalLoop(d, a, b *Row, mask, negate uint64) {
	d[0] = bit((a[0]^b[0])&mask == 0) ^ negate
	d[1] = bit((a[1]^b[1])&mask == 0) ^ negate
	d[2] = bit((a[2]^b[2])&mask == 0) ^ negate
	d[3] = bit((a[3]^b[3])&mask == 0) ^ negate
	d[4] = bit((a[4]^b[4])&mask == 0) ^ negate
	d[5] = bit((a[5]^b[5])&mask == 0) ^ negate
	d[6] = bit((a[6]^b[6])&mask == 0) ^ negate
	d[7] = bit((a[7]^b[7])&mask == 0) ^ negate
	d[8] = bit((a[8]^b[8])&mask == 0) ^ negate
	d[9] = bit((a[9]^b[9])&mask == 0) ^ negate
	d[10] = bit((a[10]^b[10])&mask == 0) ^ negate
	d[11] = bit((a[11]^b[11])&mask == 0) ^ negate
	d[12] = bit((a[12]^b[12])&mask == 0) ^ negate
	d[13] = bit((a[13]^b[13])&mask == 0) ^ negate
	d[14] = bit((a[14]^b[14])&mask == 0) ^ negate
	d[15] = bit((a[15]^b[15])&mask == 0) ^ negate
	d[16] = bit((a[16]^b[16])&mask == 0) ^ negate
	d[17] = bit((a[17]^b[17])&mask == 0) ^ negate
	d[18] = bit((a[18]^b[18])&mask == 0) ^ negate
	d[19] = bit((a[19]^b[19])&mask == 0) ^ negate
	d[20] = bit((a[20]^b[20])&mask == 0) ^ negate
	d[21] = bit((a[21]^b[21])&mask == 0) ^ negate
	d[22] = bit((a[22]^b[22])&mask == 0) ^ negate
	d[23] = bit((a[23]^b[23])&mask == 0) ^ negate
	d[24] = bit((a[24]^b[24])&mask == 0) ^ negate
	d[25] = bit((a[25]^b[25])&mask == 0) ^ negate
	d[26] = bit((a[26]^b[26])&mask == 0) ^ negate
	d[27] = bit((a[27]^b[27])&mask == 0) ^ negate
	d[28] = bit((a[28]^b[28])&mask == 0) ^ negate
	d[29] = bit((a[29]^b[29])&mask == 0) ^ negate
	d[30] = bit((a[30]^b[30])&mask == 0) ^ negate
	d[31] = bit((a[31]^b[31])&mask == 0) ^ negate
}

func addSingles(d, a, b *singles) {
	d[0].value = a[0].value + b[0].value
	d[1].value = a[1].value + b[1].value
	d[2].value = a[2].value + b[2].value
	d[3].value = a[3].value + b[3].value
	d[4].value = a[4].value + b[4].value
	d[5].value = a[5].value + b[5].value
	d[6].value = a[6].value + b[6].value
	d[7].value = a[7].value + b[7].value
	d[8].value = a[8].value + b[8].value
	d[9].value = a[9].value + b[9].value
	d[10].value = a[10].value + b[10].value
	d[11].value = a[11].value + b[11].value
	d[12].value = a[12].value + b[12].value
	d[13].value = a[13].value + b[13].value
	d[14].value = a[14].value + b[14].value
	d[15].value = a[15].value + b[15].value
	d[16].value = a[16].value + b[16].value
	d[17].value = a[17].value + b[17].value
	d[18].value = a[18].value + b[18].value
	d[19].value = a[19].value + b[19].value
	d[20].value = a[20].value + b[20].value
	d[21].value = a[21].value + b[21].value
	d[22].value = a[22].value + b[22].value
	d[23].value = a[23].value + b[23].value
	d[24].value = a[24].value + b[24].value
	d[25].value = a[25].value + b[25].value
	d[26].value = a[26].value + b[26].value
	d[27].value = a[27].value + b[27].value
	d[28].value = a[28].value + b[28].value
	d[29].value = a[29].value + b[29].value
	d[30].value = a[30].value + b[30].value
	d[31].value = a[31].value + b[31].value
}

func subSingles(d, a, b *singles) {
	d[0].value = a[0].value - b[0].value
	d[1].value = a[1].value - b[1].value
	d[2].value = a[2].value - b[2].value
	d[3].value = a[3].value - b[3].value
	d[4].value = a[4].value - b[4].value
	d[5].value = a[5].value - b[5].value
	d[6].value = a[6].value - b[6].value
	d[7].value = a[7].value - b[7].value
	d[8].value = a[8].value - b[8].value
	d[9].value = a[9].value - b[9].value
	d[10].value = a[10].value - b[10].value
	d[11].value = a[11].value - b[11].value
	d[12].value = a[12].value - b[12].value
	d[13].value = a[13].value - b[13].value
	d[14].value = a[14].value - b[14].value
	d[15].value = a[15].value - b[15].value
	d[16].value = a[16].value - b[16].value
	d[17].value = a[17].value - b[17].value
	d[18].value = a[18].value - b[18].value
	d[19].value = a[19].value - b[19].value
	d[20].value = a[20].value - b[20].value
	d[21].value = a[21].value - b[21].value
	d[22].value = a[22].value - b[22].value
	d[23].value = a[23].value - b[23].value
	d[24].value = a[24].value - b[24].value
	d[25].value = a[25].value - b[25].value
	d[26].value = a[26].value - b[26].value
	d[27].value = a[27].value - b[27].value
	d[28].value = a[28].value - b[28].value
	d[29].value = a[29].value - b[29].value
	d[30].value = a[30].value - b[30].value
	d[31].value = a[31].value - b[31].value
}

func mulSingles(d, a, b *singles) {
	d[0].value = a[0].value * b[0].value
	d[1].value = a[1].value * b[1].value
	d[2].value = a[2].value * b[2].value
	d[3].value = a[3].value * b[3].value
	d[4].value = a[4].value * b[4].value
	d[5].value = a[5].value * b[5].value
	d[6].value = a[6].value * b[6].value
	d[7].value = a[7].value * b[7].value
	d[8].value = a[8].value * b[8].value
	d[9].value = a[9].value * b[9].value
	d[10].value = a[10].value * b[10].value
	d[11].value = a[11].value * b[11].value
	d[12].value = a[12].value * b[12].value
	d[13].value = a[13].value * b[13].value
	d[14].value = a[14].value * b[14].value
	d[15].value = a[15].value * b[15].value
	d[16].value = a[16].value * b[16].value
	d[17].value = a[17].value * b[17].value
	d[18].value = a[18].value * b[18].value
	d[19].value = a[19].value * b[19].value
	d[20].value = a[20].value * b[20].value
	d[21].value = a[21].value * b[21].value
	d[22].value = a[22].value * b[22].value
	d[23].value = a[23].value * b[23].value
	d[24].value = a[24].value * b[24].value
	d[25].value = a[25].value * b[25].value
	d[26].value = a[26].value * b[26].value
	d[27].value = a[27].value * b[27].value
	d[28].value = a[28].value * b[28].value
	d[29].value = a[29].value * b[29].value
	d[30].value = a[30].value * b[30].value
	d[31].value = a[31].value * b[31].value
}

// mayHoldNaN can say true of a row that has none.
func mayHoldNaN(d *singles) bool {
	var sum float32
	sum += d[0].value
	sum += d[1].value
	sum += d[2].value
	sum += d[3].value
	sum += d[4].value
	sum += d[5].value
	sum += d[6].value
	sum += d[7].value
	sum += d[8].value
	sum += d[9].value
	sum += d[10].value
	sum += d[11].value
	sum += d[12].value
	sum += d[13].value
	sum += d[14].value
	sum += d[15].value
	sum += d[16].value
	sum += d[17].value
	sum += d[18].value
	sum += d[19].value
	sum += d[20].value
	sum += d[21].value
	sum += d[22].value
	sum += d[23].value
	sum += d[24].value
	sum += d[25].value
	sum += d[26].value
	sum += d[27].value
	sum += d[28].value
	sum += d[29].value
	sum += d[30].value
	sum += d[31].value
	return sum != sum
}
