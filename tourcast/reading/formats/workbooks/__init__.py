"""Workbooks. Calamine reads the values, and a module for each format finds the markings that it leaves out."""
