// Package integrity finds changes that pass by bending what judges them.
package integrity
