package health

// OWASP returns the entry of the OWASP Top 10:2025 that a CWE belongs to, or "". It holds
// the commoner CWEs of OWASP's lists, and 208, 605, 943 and 1336, which are placed with their nearest kin.
func OWASP(cwe int) string {
	switch cwe {
	case 22, 23, 36, 59, 61, 200, 201, 208, 219, 276, 284, 285, 352, 359, 377, 379, 425, 441, 497, 538, 540, 548,
		552, 566, 601, 639, 668, 732, 862, 863, 918, 922, 1275:
		return "A01:2025 Broken Access Control"
	case 11, 13, 15, 16, 260, 315, 489, 526, 547, 605, 611, 614, 776, 942, 1004:
		return "A02:2025 Security Misconfiguration"
	case 477, 1035, 1104, 1329, 1357, 1395:
		return "A03:2025 Software Supply Chain Failures"
	case 261, 296, 319, 321, 322, 323, 324, 325, 326, 327, 328, 329, 330, 331, 335, 337, 338, 347, 523, 757, 759,
		760, 780, 916:
		return "A04:2025 Cryptographic Failures"
	case 20, 74, 77, 78, 79, 80, 88, 89, 90, 91, 93, 94, 95, 96, 98, 99, 113, 116, 470, 564, 643, 917, 943, 1336:
		return "A05:2025 Injection"
	case 73, 183, 256, 266, 269, 311, 312, 362, 434, 444, 501, 522, 598, 602, 676, 693, 799, 807, 841, 1021:
		return "A06:2025 Insecure Design"
	case 259, 287, 288, 290, 294, 295, 297, 300, 306, 307, 346, 384, 521, 613, 620, 640, 798, 1392:
		return "A07:2025 Authentication Failures"
	case 345, 353, 426, 427, 494, 502, 506, 565, 784, 829, 830, 915:
		return "A08:2025 Software or Data Integrity Failures"
	case 117, 221, 223, 532, 778:
		return "A09:2025 Security Logging and Alerting Failures"
	case 209, 215, 248, 252, 369, 390, 391, 396, 397, 476, 636, 703, 754, 755:
		return "A10:2025 Mishandling of Exceptional Conditions"
	}
	return ""
}
