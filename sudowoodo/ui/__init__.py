"""What the pages share: navigation, the open project, widgets and charts. With pages/, all the Streamlit code."""
